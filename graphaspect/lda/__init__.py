"""Sliding-window LDA: sentences' topic shares from arrays of word ids."""

from graphaspect.lda.layout import Documents
from graphaspect.lda.sampler import Sampler, fold_in
from graphaspect.lda.settings import Settings

__all__ = ["Documents", "Sampler", "Settings", "fold_in"]
