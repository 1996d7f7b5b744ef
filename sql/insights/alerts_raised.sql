-- The reviews of the `history` that raise each of the matters that are named for their item.
WITH named AS MATERIALIZED (
    SELECT unnest($items::VARCHAR[]) AS item_id, unnest($matters::INTEGER[]) AS matter
), own AS MATERIALIZED (
    SELECT row, review_id, item_id, day FROM $history SEMI JOIN named USING (item_id)
), raised AS (
    SELECT review_id, -1 - aspect_id AS matter FROM _internal.estimates
    WHERE faults AND list_min($matters::INTEGER[]) < 0
    UNION ALL SELECT review_id, theme_id FROM _internal.review_themes WHERE theme_id IN (SELECT matter FROM named)
)
FROM raised JOIN own USING (review_id) SEMI JOIN named USING (item_id, matter)
