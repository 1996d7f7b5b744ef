-- The reviews that have `raised` each matter, by day; and with a NULL matter, all those of the same items.
SELECT item_id, matter, day, count(*) AS reviews, NULL AS is_recent FROM $raised GROUP BY ALL
UNION ALL
SELECT item_id, NULL, day, count(*), bool_or(step IS NOT NULL)
FROM $history SEMI JOIN $raised USING (item_id) GROUP BY item_id, day
