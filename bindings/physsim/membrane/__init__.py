"""Membranes of any shape: contact, sound and modes."""

from ._attachment import Attachment
from ._functions import Sinusoid
from ._mallet import Mallet
from ._membrane import Membrane
from ._spectrum import Matrices, Modes

__all__ = ["Attachment", "Mallet", "Matrices", "Membrane", "Modes", "Sinusoid"]
