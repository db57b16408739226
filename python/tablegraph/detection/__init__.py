"""Finding the tables of a page. Only `network` imports Keras."""

from tablegraph.detection.detector import Detector, Region
from tablegraph.detection.finder import TableFinder

__all__ = ["Detector", "Region", "TableFinder"]
