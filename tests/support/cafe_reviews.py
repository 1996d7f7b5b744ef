"""Model-written reviews of cafés in three languages, put together at random."""

import random
from datetime import date, timedelta

# By language and aspect: sentences of praise, then of complaint.
SENTENCES = {
    "en": {
        "food": (
            ["The soup was delicious and the bread was fresh.", "We loved the cake that they bake every morning."],
            ["The soup was cold and the bread was stale.", "The cake was terrible, so we left it on the plate."],
        ),
        "service": (
            ["The waiter was friendly and looked after us well.", "All the staff were kind to our children."],
            ["The waiter was rude and ignored us for an hour.", "The staff were awful when we asked for help."],
        ),
        "value": (
            ["The prices are very good for this part of town."],
            ["The prices are outrageous for what you get here."],
        ),
    },
    "fr": {
        "food": (
            ["La soupe était délicieuse et le pain était frais.", "Nous avons adoré le gâteau qu'ils font le matin."],
            ["La soupe était froide et le pain était rassis.", "Le gâteau était horrible, nous l'avons laissé."],
        ),
        "service": (
            ["Le serveur était aimable et très attentionné.", "Tout le personnel était gentil avec nos enfants."],
            ["Le serveur était impoli et nous a ignorés une heure.", "Le personnel était odieux avec nous ce soir."],
        ),
        "value": (
            ["Les prix sont très raisonnables pour le quartier."],
            ["Les prix sont scandaleux pour ce que l'on reçoit."],
        ),
    },
    "es": {
        "food": (
            ["La sopa estaba deliciosa y el pan era del día.", "Nos encantó la tarta que hacen cada mañana."],
            ["La sopa estaba fría y el pan estaba duro.", "La tarta era horrible y la dejamos en el plato."],
        ),
        "service": (
            ["El camarero fue muy amable con todos nosotros.", "Todo el personal fue encantador con los niños."],
            ["El camarero fue grosero y nos ignoró una hora.", "El personal fue pésimo cuando pedimos ayuda."],
        ),
        "value": (
            ["Los precios son muy buenos para esta zona de la ciudad."],
            ["Los precios son abusivos para lo que te dan aquí."],
        ),
    },
}
SEEDS = {
    "en": {"food": ["soup", "bread", "cake"], "service": ["waiter", "staff"], "value": ["price"]},
    "fr": {"food": ["soupe", "pain", "gâteau"], "service": ["serveur", "personnel"], "value": ["prix"]},
    "es": {"food": ["sopa", "pan", "tarta"], "service": ["camarero", "personal"], "value": ["precio"]},
}
ASPECT_FILE = {"aspects": SEEDS["en"], "languages": {"fr": SEEDS["fr"], "es": SEEDS["es"]}, "borrow": False}
TRUTH = {
    sentence: aspect
    for aspects in SENTENCES.values()
    for aspect, sides in aspects.items()
    for side in sides
    for sentence in side
}


def cafe_reviews(language, count, first=0):
    rows = []
    for number in range(first, first + count):
        draw = random.Random(f"{language}{number}")
        faults = {aspect: draw.random() < 0.4 for aspect in draw.sample(sorted(SEEDS[language]), 2)}
        rows.append(
            {
                "id": f"{language}{number}",
                "item": f"Café {number % 3}",
                "date": (date(2025, 1, 1) + timedelta(number)).isoformat(),
                "text": " ".join(draw.choice(SENTENCES[language][aspect][fault]) for aspect, fault in faults.items()),
                "rating": 5 - 2 * sum(faults.values()),
                "rating_food": 5 - 3 * faults.get("food", False),
            }
        )
    return rows
