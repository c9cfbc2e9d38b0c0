"""Regions of the plane, which serve as billiard tables and as drums."""

from ._geometry import Outline
from ._shape import Shape

__all__ = ["Outline", "Shape"]
