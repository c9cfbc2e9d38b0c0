"""Regions of the plane, which serve as billiard tables and as drums."""

from ._shape import Outline, Shape

__all__ = ["Outline", "Shape"]
