-- Mantel and Haenszel's sums for each onset, by its `place` in the lists. A stratum is one item's reviews of one class of
-- length. The item is the review's own, also where the history pools several. No row where no stratum can tell.
WITH onsets AS MATERIALIZED (
    SELECT unnest(range(len($items::VARCHAR[]))) AS place, unnest($items::VARCHAR[]) AS item_id,
           unnest($matters::INTEGER[]) AS matter, unnest($firsts::DATE[]) AS first_day, unnest($days::DATE[]) AS since
), stratified AS MATERIALIZED (
    SELECT review_id, item_id, day, hash(item_id, own_item, floor(log2(size))) AS stratum
    FROM (FROM $history SEMI JOIN onsets USING (item_id))
    JOIN (SELECT review_id, item_id AS own_item, size FROM _internal.reviews) USING (review_id)
), spans AS MATERIALIZED (
    SELECT DISTINCT item_id, first_day, since FROM onsets
), written AS MATERIALIZED (
    -- Counted apart, since many onsets share a first day, and few reviews are recent.
    SELECT *, recent * (reviews - recent) / reviews AS weight
    FROM (
        SELECT item_id, first_day, stratum, count(*) AS reviews
        FROM stratified JOIN (SELECT DISTINCT item_id, first_day FROM spans) USING (item_id)
        WHERE day >= first_day GROUP BY ALL
    ) JOIN (
        SELECT first_day, since, stratum, count(*) AS recent
        FROM stratified JOIN spans USING (item_id) WHERE day >= since GROUP BY ALL
    ) USING (first_day, stratum)
    WHERE recent < reviews
), raisers AS (
    SELECT place, first_day, since, stratum, count(*) AS raising, sum((day >= since)::INTEGER) AS recent_raising
    FROM $raised JOIN onsets USING (item_id, matter) JOIN (SELECT review_id, stratum FROM stratified) USING (review_id)
    WHERE day >= first_day GROUP BY ALL
), sums AS (
    -- A stratum in which nobody raises the matter adds only its weight.
    SELECT place, sum(recent_raising - share * recent) AS excess,
           sum(weight * share * (1 - share) * reviews / (reviews - 1)) AS variance
    FROM (SELECT *, raising / reviews AS share FROM raisers JOIN written USING (first_day, since, stratum)) GROUP BY place
)
SELECT place, round(excess, 8), round(variance, 8), round(weight, 8)
FROM sums JOIN onsets USING (place)
JOIN (SELECT item_id, first_day, since, sum(weight) AS weight FROM written GROUP BY ALL) USING (item_id, first_day, since)
WHERE variance > 0
