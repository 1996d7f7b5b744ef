-- Cuts each item's time in two. Lately is the year up to its latest review, but no more than its latest third of
-- reviews, in whole days. Each part is named by its first day.
CREATE OR REPLACE TEMP TABLE in_period AS
WITH dated AS MATERIALIZED (
    SELECT review_id, item_id, date::DATE AS day, stars FROM chosen WHERE date IS NOT NULL
), cuts AS (
    SELECT item_id, min(day) AS earliest, greatest(quantile_disc(day, 2 / 3), max(day) - 365) + 1 AS cut
    FROM dated GROUP BY item_id
)
SELECT review_id, item_id, CASE WHEN day >= cut THEN cut ELSE earliest END AS period, stars
FROM dated JOIN cuts USING (item_id);
