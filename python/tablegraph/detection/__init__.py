"""Finding the tables of a page."""

from tablegraph.detection.detector import Detector, Region

__all__ = ["Detector", "Region"]
