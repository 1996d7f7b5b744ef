"""Which preset's domain reviews in another language are of: by what their clauses mean, and by their glosses."""

from collections.abc import Sequence

import numpy as np

from graphaspect.aspects.catalogue import signs
from graphaspect.aspects.domains import BROAD_PRESETS, MOST_CANDIDATES, Domain, domains_of
from graphaspect.runtime.arrays import Floats
from graphaspect.text import Parsed
from graphaspect.transfer.anchors import anchors
from graphaspect.transfer.encoder import Encoder, unit

# Both chosen on 100 collections: model-translated, model-written and English. Six are of no preset's domain.
SHRINKAGE = 0.5  # of the signs' covariance, towards the same variance in every direction
LEAST_EVIDENCE = 12  # likeness times fit


def glossed_domains(gloss: Parsed, clauses: Floats, encoder: Encoder, rating_names: Sequence[str] = ()) -> list[Domain]:
    """As `domains_of`. Wrong glosses show signs of many domains, so the clauses' vectors say which are in question."""
    likeness = _likeness(clauses, encoder)
    likely = sorted(likeness, key=lambda name: -likeness[name])[:MOST_CANDIDATES]
    domains = []
    for domain in domains_of(gloss, rating_names, likely):
        evidence = domain.fit * likeness[str(domain.preset.preset_name)]
        is_broad = domain.preset.preset_name in BROAD_PRESETS
        domains.append(Domain(domain.preset, evidence, domain.is_shown if is_broad else evidence >= LEAST_EVIDENCE))
    return sorted(domains, key=lambda domain: (not domain.is_shown, -domain.fit))


def _likeness(clauses: Floats, encoder: Encoder) -> dict[str, float]:
    """For each preset, the cosine of the mean clause and its mean sign, whitened by how signs vary within a preset."""
    if not len(clauses):
        return {}
    vectors = {name: encoder.embed([sign.lstrip("=") for sign in listed]) for name, listed in signs().items() if listed}
    means = np.array([own.mean(axis=0) for own in vectors.values()], np.float64)
    covariance = np.cov(np.concatenate([own - mean for own, mean in zip(vectors.values(), means, strict=True)]).T)
    variances, axes = np.linalg.eigh(covariance)
    whitening = axes / np.sqrt(variances / variances.mean() + SHRINKAGE)
    usual = encoder.embed(anchors("praise") + anchors("complaints") + anchors("remarks")).mean(axis=0)
    cosines = unit((means - means.mean(axis=0)) @ whitening) @ unit((clauses.mean(axis=0) - usual) @ whitening)
    return dict(zip(vectors, cosines.tolist(), strict=True))
