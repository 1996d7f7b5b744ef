-- Each matter of each item in each window, as a table of two by two, unless it is far from its `level`: the false-alarm
-- rate over two sides and the number of its item's tests. `joint_level` counts all items' tests.
-- A matter is a theme's id, or -1 less the id of an aspect that is faulted.
WITH windows AS MATERIALIZED (
    SELECT item, any_value(item_id) AS item_id, step,
           sum(count(*)) OVER (PARTITION BY item ORDER BY step NULLS LAST)::INTEGER AS recent,
           sum(count(*)) OVER (PARTITION BY item)::INTEGER AS reviews
    FROM $history GROUP BY item, step QUALIFY step IS NOT NULL
), raised AS (
    SELECT review_id, -1 - aspect_id AS matter FROM _internal.estimates WHERE faults
    UNION ALL SELECT review_id, theme_id FROM _internal.review_themes
), counted AS MATERIALIZED (
    SELECT item, matter, count(*)::INTEGER AS raising, list(step) FILTER (step IS NOT NULL) AS steps
    FROM raised JOIN $history USING (review_id) GROUP BY item, matter HAVING raising >= $fewest_reviews
), families AS (
    SELECT item, $false_alarms / 2 / (matters * steps) AS level, $false_alarms / 2 / sum(matters * steps) OVER () AS joint_level
    FROM (SELECT item, count(*) AS matters FROM counted GROUP BY item)
    JOIN (SELECT item, count(*) AS steps FROM windows GROUP BY item) USING (item)
)
SELECT item_id, matter, recent_raising, recent, raising, reviews, level, joint_level
FROM (
    SELECT *, coalesce(len([own FOR own IN steps IF own <= step]), 0) AS recent_raising FROM counted JOIN windows USING (item)
) JOIN families USING (item)
-- First by standard deviations, which is cheap. Then by the tail's first term, which the whole tail can't be less than.
WHERE abs(recent_raising - raising * (recent / reviews))
      >= $least_deviation * sqrt(raising * (1 - raising / reviews) * (recent / reviews) * (1 - recent / reviews))
  AND lgamma(raising + 1) + lgamma(reviews - raising + 1) + lgamma(recent + 1) + lgamma(reviews - recent + 1)
    - lgamma(reviews + 1) - lgamma(recent_raising + 1) - lgamma(raising - recent_raising + 1)
    - lgamma(recent - recent_raising + 1) - lgamma(reviews - recent - raising + recent_raising + 1) <= ln(level)
