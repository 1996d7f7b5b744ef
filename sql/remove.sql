-- Lists in `banned` the reviews to remove. Their hashes stay in `identities`, which holds them out from then on.
-- Variables: review_ids, items, authors.

CREATE OR REPLACE TEMP TABLE banned AS
SELECT review_id, item_id, author, date, text_key, stars FROM _internal.reviews
WHERE review_id IN (SELECT unnest(getvariable('review_ids')::BIGINT[]))
   OR item_id IN (SELECT unnest(getvariable('items')::VARCHAR[]))
   OR author IN (SELECT unnest(getvariable('authors')::VARCHAR[]));

-- An item whose files don't name it is found by its reviews, so they must be known without it once it is gone.
INSERT INTO _internal.removed
WITH emptied AS (
    FROM banned WHERE item_id IN (SELECT item_id FROM _internal.items WHERE NOT from_column)
    AND item_id NOT IN (SELECT item_id FROM _internal.reviews ANTI JOIN banned USING (review_id))
)
SELECT hashed('item', unnest(getvariable('items')::VARCHAR[]))
UNION SELECT hashed('author', unnest(getvariable('authors')::VARCHAR[]))
UNION SELECT hashed('emptied', item_id) FROM emptied
UNION SELECT hashed('itemless', author, date, text_key, stars) FROM emptied
EXCEPT FROM _internal.removed;
