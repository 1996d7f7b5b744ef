-- The stars that a review withholds are shared among the aspects that it faults or rates poorly, by their severity.
-- An aspect's cost is its share, averaged over all the item's reviews.
WITH shares AS (
    SELECT review_id, aspect_id, sum(severity) / sum(sum(severity)) OVER (PARTITION BY review_id) AS share
    FROM _internal.faults SEMI JOIN $withheld USING (review_id) GROUP BY review_id, aspect_id
)
SELECT item_id, aspect, round(sum(share * withheld) / reviews, 6) AS cost, count(*) AS faulting, reviews
FROM shares JOIN $withheld USING (review_id)
JOIN (SELECT item_id, count(*) AS reviews FROM $withheld GROUP BY item_id) USING (item_id)
JOIN _internal.aspects USING (aspect_id)
GROUP BY item_id, aspect, reviews HAVING cost > 0
ORDER BY item_id, cost DESC, aspect
