"""These tests use the real model, which the first of them downloads unless it is in the hub's cache."""

import pytest

from graphaspect.transfer.encoder import Encoder


@pytest.fixture(scope="module", autouse=True)
def with_encoder():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("GRAPHASPECT_MODEL")
        yield


@pytest.fixture(scope="module")
def encoder(with_encoder):
    return Encoder(threads=2)
