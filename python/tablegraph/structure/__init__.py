"""From an image and its words to a grid of cells. Only `network` imports Keras."""

from tablegraph.structure.model import StructureModel

__all__ = ["StructureModel"]
