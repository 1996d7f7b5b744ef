-- A review's id is a hash, so dividing it by some odds makes the review so many times likelier to be drawn.
-- The odds were set by judgement. The latest reviews are where a new matter stands.
WITH latest AS (
    SELECT review_id FROM _internal.reviews WHERE is_read AND language = $language AND date IS NOT NULL
    ORDER BY date DESC, review_id LIMIT 500
), offered AS MATERIALIZED (
    SELECT review_id, size,
           CASE WHEN (stars - 3.5) * $opinion > 0 THEN 12 WHEN stars IS NULL THEN 3 ELSE 1 END
           * CASE WHEN review_id IN (FROM latest) THEN 20 ELSE 1 END AS odds
    FROM _internal.reviews WHERE is_read AND language = $language
), drawn AS (
    -- No more than these can fit, so a large store isn't sorted.
    SELECT review_id, odds FROM (FROM offered ORDER BY abs(review_id::DOUBLE) / odds, review_id LIMIT $most_reviews)
    QUALIFY sum(size + $row_bytes) OVER (
        ORDER BY abs(review_id::DOUBLE) / odds, review_id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) >= $most_bytes IS NOT TRUE
)
-- `weight` is how many of the store's reviews it stands for.
SELECT review_id, reviews / count(*) OVER (PARTITION BY odds) AS weight
FROM drawn JOIN (SELECT odds, count(*) AS reviews FROM offered GROUP BY odds) USING (odds)
