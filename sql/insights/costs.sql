-- The stars that a review withholds (5 less its own) are shared among the aspects that it faults, by how hard it
-- faults each. An aspect's cost is its share, averaged over all the item's reviews.
CREATE OR REPLACE TEMP TABLE costs AS
WITH cells AS MATERIALIZED (
    SELECT review_id, item_id, aspect, given, expected, stars
    FROM _internal.estimates JOIN (SELECT review_id, item_id, stars FROM chosen) USING (review_id) WHERE informed
), withheld AS MATERIALIZED (
    SELECT review_id, item_id, 5 - coalesce(any_value(stars), avg(coalesce(given, expected))) AS withheld
    FROM cells GROUP BY review_id, item_id
), faults AS (
    SELECT review_id, aspect, sum(force) / sum(sum(force)) OVER (PARTITION BY review_id) AS share
    FROM (
        SELECT review_id, aspect, weight * (3 - stars) AS force
        FROM _internal.mentions SEMI JOIN withheld USING (review_id) WHERE side_of(stars) = 'fault'
        UNION ALL
        SELECT review_id, aspect, 3 - given FROM cells WHERE side_of(given) = 'fault'
    )
    GROUP BY review_id, aspect
)
SELECT item_id, aspects.aspect, round(sum(share * withheld) / reviews, 6) AS cost, count(*) AS faulting, reviews
FROM faults JOIN withheld USING (review_id)
JOIN (SELECT item_id, count(*) AS reviews FROM withheld GROUP BY item_id) USING (item_id)
JOIN _internal.aspects AS aspects ON aspects.number = faults.aspect
GROUP BY item_id, aspects.aspect, reviews HAVING cost > 0;
