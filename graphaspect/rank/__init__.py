"""Aspect stars, Good Grief and PRank, evaluation."""
