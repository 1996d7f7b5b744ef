-- Each matter of each item in each window, as a table of two by two, unless it is far from its `level`: the false-alarm
-- rate over two sides and the number of its item's tests. `joint_level` counts all items' tests.
-- A matter is a theme's id, or -1 less the id of an aspect that is faulted.
-- The reviews that raise a matter are bits, by their places, in blocks of 512: half the work of making rows distinct.
WITH windows AS MATERIALIZED (
    SELECT item, any_value(item_id) AS item_id, step,
           sum(count(*)) OVER (PARTITION BY item ORDER BY step NULLS LAST)::INTEGER AS recent,
           sum(count(*)) OVER (PARTITION BY item)::INTEGER AS reviews
    FROM $history GROUP BY item, step QUALIFY step IS NOT NULL
), masks AS MATERIALIZED (
    SELECT item, recent, reviews, block, mask
    FROM (SELECT *, unnest(range(reviews // 512 + 1))::INTEGER AS block FROM windows)
    JOIN (SELECT ones, rpad(repeat('1', ones), 512, '0')::BIT AS mask FROM range(513) AS counts(ones))
    ON ones = greatest(0, least(512, recent - 512 * block))
), raised AS (
    SELECT review_id, -1 - aspect_id AS matter FROM _internal.estimates WHERE faults
    UNION ALL SELECT review_id, theme_id FROM _internal.theme_sentences
), blocks AS (
    SELECT item, matter, place // 512 AS block, bitstring_agg(place % 512, 0, 511) AS bits
    FROM raised JOIN $history USING (review_id) GROUP BY ALL
    HAVING count(*) >= $fewest_reviews OR item IN (SELECT item FROM windows WHERE reviews > 512)
), counted AS MATERIALIZED (
    SELECT item, matter, recent, reviews, raising, bit_count(bits & mask)::INTEGER AS recent_raising
    FROM (SELECT *, bit_count(bits)::INTEGER AS raising FROM blocks) JOIN masks USING (item, block)
), tables AS MATERIALIZED (
    FROM (
        FROM counted WHERE reviews <= 512
        UNION ALL
        SELECT item, matter, recent, reviews, sum(raising)::INTEGER, sum(recent_raising)::INTEGER
        FROM counted WHERE reviews > 512 GROUP BY ALL
    ) WHERE raising >= $fewest_reviews
), families AS (
    SELECT item, $false_alarms / 2 / count(*) AS level, $false_alarms / 2 / sum(count(*)) OVER () AS joint_level
    FROM tables GROUP BY item
)
SELECT item_id, matter, recent_raising, recent, raising, reviews, level, joint_level
FROM tables JOIN families USING (item) JOIN (SELECT DISTINCT item, item_id FROM windows) USING (item)
-- First by standard deviations, which is cheap. Then by the tail's first term, which the whole tail can't be less than.
WHERE abs(recent_raising - raising * (recent / reviews))
      >= $least_deviation * sqrt(raising * (1 - raising / reviews) * (recent / reviews) * (1 - recent / reviews))
  AND lgamma(raising + 1) + lgamma(reviews - raising + 1) + lgamma(recent + 1) + lgamma(reviews - recent + 1)
    - lgamma(reviews + 1) - lgamma(recent_raising + 1) - lgamma(raising - recent_raising + 1)
    - lgamma(recent - recent_raising + 1) - lgamma(reviews - recent - raising + recent_raising + 1) <= ln(level)
