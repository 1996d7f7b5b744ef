-- Each dated review's period: the shortest unit of which its item has 2 to `most_periods`, with `reviews_a_period`
-- on average. With too few reviews for that, the longest unit of which it has 2.
WITH dated AS MATERIALIZED (
    SELECT review_id, item_id, date, stars, is_read AS has_text FROM $reviews WHERE date IS NOT NULL
), options AS (
    SELECT item_id, unit, days, reviews, date_diff(unit, date_trunc(unit, earliest), date_trunc(unit, latest)) + 1 AS periods
    FROM (SELECT item_id, count(*) AS reviews, min(date) AS earliest, max(date) AS latest FROM dated GROUP BY item_id),
         (VALUES ('day', 1), ('week', 7), ('month', 30), ('quarter', 91), ('year', 365)) AS units(unit, days)
), units AS (
    SELECT item_id,
           first(unit ORDER BY periods < 2, CASE WHEN reviews >= $reviews_a_period * periods THEN days END, -days) AS unit
    FROM options WHERE periods <= $most_periods OR unit = 'year' GROUP BY item_id
)
SELECT review_id, item_id, unit, date_trunc(unit, date)::DATE AS period, stars, has_text
FROM dated JOIN units USING (item_id)
