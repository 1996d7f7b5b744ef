-- Lists in `banned` the reviews to remove, and keeps the hashes that hold them out. Variables: review_ids, items, authors.

CREATE OR REPLACE TEMP TABLE banned AS
SELECT review_id FROM _internal.reviews
WHERE review_id IN (SELECT unnest(getvariable('review_ids')::BIGINT[]))
   OR item_id IN (SELECT unnest(getvariable('items')::VARCHAR[]))
   OR author IN (SELECT unnest(getvariable('authors')::VARCHAR[]));

INSERT INTO _internal.removed
SELECT key FROM _internal.identities SEMI JOIN banned USING (review_id)
UNION SELECT hashed('item', unnest(getvariable('items')::VARCHAR[]))
UNION SELECT hashed('author', unnest(getvariable('authors')::VARCHAR[]));

DELETE FROM _internal.identities WHERE review_id IN (FROM banned);
