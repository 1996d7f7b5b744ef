"""Text becomes sentences and arrays of word ids."""

from graphaspect.text.language import CONTRAST, NEGATION, STOP
from graphaspect.text.parsing import Parsed, parse

__all__ = ["CONTRAST", "NEGATION", "STOP", "Parsed", "parse"]
