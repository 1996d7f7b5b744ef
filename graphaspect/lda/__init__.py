"""Sliding-window LDA: sentences' topic shares from arrays of word ids."""
