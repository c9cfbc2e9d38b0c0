"""The levels of a shape, with no grid."""

from ._spectrum import Spectrum, spectrum

__all__ = ["Spectrum", "spectrum"]
