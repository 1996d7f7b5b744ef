-- The selected reviews of the `items`, each with its `turn` to join a sample. However many are taken, each review has the
-- same chance, and each item gets its share to within one review.
WITH listed AS (SELECT unnest($items::VARCHAR[]) AS item_id, unnest(range(len($items::VARCHAR[]))) AS item)
SELECT * EXCLUDE (due), row_number() OVER (ORDER BY due, review_id) - 1 AS turn
FROM (
    SELECT *, (row_number() OVER (PARTITION BY item ORDER BY md5(review_id::VARCHAR)) - ('0x' || md5(item_id)[:4])::INTEGER / 65536)
              / count(*) OVER (PARTITION BY item) AS due
    FROM $reviews JOIN listed USING (item_id)
)
