-- The new reviews, some others that came since the last fit, and twice as many from before it to compare them with.
WITH recent AS (
    SELECT review_id, size + $row_bytes AS bytes FROM _internal.reviews
    WHERE is_read AND language = $language AND arrival > $fitted_until
    QUALIFY sum(bytes) OVER (ORDER BY NOT $new, if($new, NULL, date) DESC NULLS LAST, review_id)
            <= greatest(least(sum(bytes) FILTER ($new) OVER (), $most_bytes), $least_bytes)
), earlier AS (
    SELECT review_id FROM (
        SELECT review_id, size FROM _internal.reviews WHERE is_read AND language = $language AND arrival <= $fitted_until
        ORDER BY review_id LIMIT 20000
    )
    QUALIFY sum(size + $row_bytes) OVER (ORDER BY review_id) <= greatest((SELECT 2 * sum(bytes) FROM recent), $least_bytes)
)
SELECT review_id, true AS is_recent FROM recent UNION ALL SELECT review_id, false FROM earlier
