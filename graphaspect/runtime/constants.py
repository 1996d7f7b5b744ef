"""Numbers that Python and the stored views both compute with. A change needs a migration, to make the views anew."""

FOLDS = 8  # they share a vector register, so they cost no more than a single fit
# Shrinkage pseudo-counts, in reviews, chosen on training hotels: for what an item's text says as a whole, and for the
# residuals of its aspect ratings.
ITEM_TEXT_SHRINKAGE = 8
ITEM_RATINGS_SHRINKAGE = 25
