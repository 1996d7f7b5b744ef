-- Mantel and Haenszel's sums for each onset, by its `place` in the lists. A stratum is one item's reviews of one class of
-- length. The item is the review's own, also where the history pools several. No row where no stratum can tell.
WITH onsets AS MATERIALIZED (
    SELECT unnest(range(len($items::VARCHAR[]))) AS place, unnest($items::VARCHAR[]) AS item_id,
           unnest($matters::INTEGER[]) AS matter, unnest($firsts::DATE[]) AS first_day, unnest($days::DATE[]) AS since
), stratified AS MATERIALIZED (
    SELECT review_id, item_id, day, hash(item_id, own_item, floor(log2(size))) AS stratum
    FROM (FROM $history SEMI JOIN onsets USING (item_id))
    JOIN (SELECT review_id, item_id AS own_item, size FROM _internal.reviews) USING (review_id)
), written AS MATERIALIZED (
    SELECT first_day, since, item_id, stratum, count(*) AS reviews, sum((day >= since)::INTEGER) AS recent
    FROM stratified JOIN (SELECT DISTINCT item_id, first_day, since FROM onsets) USING (item_id)
    WHERE day >= first_day GROUP BY ALL HAVING recent BETWEEN 1 AND reviews - 1
), raisers AS (
    SELECT place, stratum, count(*) AS raising, sum((day >= since)::INTEGER) AS recent_raising
    FROM $raised JOIN onsets USING (item_id, matter) JOIN (SELECT review_id, stratum FROM stratified) USING (review_id)
    WHERE day >= first_day GROUP BY ALL
), terms AS (
    SELECT place, coalesce(raising, 0) / reviews AS share, coalesce(recent_raising, 0) - share * recent AS excess,
           recent * (reviews - recent) / reviews AS weight, weight * share * (1 - share) * reviews / (reviews - 1) AS variance
    FROM onsets JOIN written USING (item_id, first_day, since) LEFT JOIN raisers USING (place, stratum)
)
SELECT place, round(sum(excess), 8), round(sum(variance), 8), round(sum(weight), 8)
FROM terms GROUP BY place HAVING sum(variance) > 0
