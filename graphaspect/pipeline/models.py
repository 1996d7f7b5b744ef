"""Keeps the store's topic models and rankers in step with its reviews, inside the same transaction."""

from graphaspect.pipeline.job import Job


def extend(job: Job, where: str) -> None:
    """Give the reviews that a condition picks their topic shares and predictions."""


def forget(job: Job) -> None:
    """Drop what the models hold on the reviews in `outgoing`, and on words that left with them."""


def refit(job: Job) -> None:
    """Fit every model again with its own settings."""
