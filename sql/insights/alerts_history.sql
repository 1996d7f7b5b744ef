-- The dated reviews with text that make each item's history. The recent ones have a `step`: that of the
-- shortest window that holds them. Windows are whole days, each with twice the room.
WITH kept AS MATERIALIZED (
    SELECT *, count(*) OVER backward AS since_day, first(day) OVER backward - day AS age
    FROM (SELECT row, review_id, item_id, date::DATE AS day FROM $reviews WHERE date IS NOT NULL AND is_read)
    WINDOW backward AS (PARTITION BY item_id ORDER BY day DESC)
    QUALIFY age < $history_days OR rank() OVER backward <= $history_reviews
)
SELECT row, review_id, item_id, item, day,
       CASE WHEN (age < $busy_days AND since_day <= $busy_share * reviews)
              OR (age < $slow_days AND since_day <= least($slow_share * reviews, $slow_reviews))
            THEN greatest(0, ceil(log2(since_day / $shortest_window)))::TINYINT END AS step
FROM kept JOIN (
    SELECT item_id, row_number() OVER ()::INTEGER AS item, count(*) AS reviews FROM kept GROUP BY item_id
) USING (item_id)
