-- The reviews that may complain, the unhappiest first, each with a number for its item and one for its period.
-- Periods have equally many reviews, and at least 50.
WITH drawn AS (
    SELECT review_id, item_id, date FROM _internal.reviews
    WHERE is_read AND language = $language AND (stars < 3.5 OR stars IS NULL)
    QUALIFY sum(size + $row_bytes) OVER (ORDER BY stars NULLS LAST, review_id) <= $most_bytes
)
SELECT review_id, (dense_rank() OVER (ORDER BY item_id))::INTEGER AS item,
       if(date IS NULL, 0, 1 + row_number() OVER (ORDER BY date NULLS LAST, review_id)
                               // greatest(count(date) OVER () // $periods, 50))::INTEGER AS period
FROM drawn
