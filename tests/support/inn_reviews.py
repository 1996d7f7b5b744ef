"""Model-written reviews of three inns, with every kind of review that a report must add up."""

import random
from datetime import datetime, timedelta

from theme_support import themed_store

THEMES = [
    ("cold shower", "room", "complaint", "shower was cold"),
    ("rude staff", "service", "complaint", "staff were rude"),
    ("no lift", None, "complaint", "no lift"),
    ("kind staff", "service", "praise", "staff were wonderful"),
    ("stale bread", "food", "complaint", "stale"),
]
COLD, RUDE = "The shower was cold and terrible.", "Sadly the staff were rude."
FAULTS = [COLD, RUDE, "We took the stairs, with no lift.", "The bathroom was dirty.", "The room was noisy."]
PRAISE = ["The staff were wonderful.", "A lovely room.", "The location is perfect.", "Breakfast was delicious."]
ASIDES = ["We came by train 🚆🚆 from Zürich.", "It was our anniversary.", "My sister had told us of it."]
COUNT = 420


def _review(number, chance):
    item, country = chance.choice(["Alder", "Alder", "Birch", "Cedar"]), chance.choice(["de", "DE", "fr", "it", None])
    faults = chance.sample(FAULTS, chance.choice([0, 0, 1, 2]))
    if item == "Birch" and chance.random() < 0.6:
        faults.append("The carpet was filthy.")
    if item == "Alder" and number > 0.85 * COUNT:
        faults.append("The bread at breakfast was stale and awful.")
    if country == "it" and RUDE not in faults and chance.random() < 0.6:
        faults.append(RUDE)
    said = [*faults, *chance.sample(PRAISE, chance.randrange(3)), *chance.sample(ASIDES, 1)]
    stars = max(1, 5 - len(faults) - chance.randrange(2) - 3 * (len(said) == 1 and number % 2))
    return {
        "id": number,
        "item": item,
        "date": None if number % 41 == 0 else datetime(2023, 11, 20) + timedelta(hours=31 * number),
        "title": chance.choice([None, None, "😀 Our stay"]),
        "text": " ".join(chance.sample(said, len(said))),
        "rating": None if number % 13 == 0 else stars - 0.5 * (number % 7 == 0 and stars > 1),
        "rating_service": max(1, 5 - 3 * (RUDE in faults) - chance.randrange(2)) if number % 3 == 0 else None,
        "country": country,
    } | ({"title": None, "text": None} if number % 17 == 1 and number % 13 else {})


def inn_store(path):
    chance = random.Random(4)
    return themed_store([_review(number, chance) for number in range(COUNT)], *THEMES, path=path)
