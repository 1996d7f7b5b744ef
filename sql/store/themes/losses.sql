-- Lists anew the selected reviews' themes, and the stars that they lose to each complaint. Those are shared out as for the
-- aspects' costs, and a complaint's share goes in equal parts to the themes that word it.
DELETE FROM _internal.review_themes WHERE review_id IN (SELECT review_id FROM _internal.reviews WHERE $selection);

INSERT INTO _internal.review_themes
WITH raised AS NOT MATERIALIZED (
    SELECT review_id, position, theme_id, aspect_id, opinion, start, stop
    FROM _internal.theme_sentences JOIN _internal.themes USING (theme_id)
    SEMI JOIN (SELECT review_id FROM _internal.reviews WHERE $selection) USING (review_id)
), themed AS MATERIALIZED (
    FROM raised WHERE opinion = -1
), faults AS MATERIALIZED (
    FROM _internal.faults SEMI JOIN themed USING (review_id)
), complaints AS (
    -- A poor rating adds to the complaints about its aspect.
    SELECT review_id, aspect_id, position, start, stop, severity * with_rating / worded AS severity
    FROM faults JOIN (
        SELECT review_id, aspect_id, sum(severity) AS with_rating, sum(severity) FILTER (position IS NOT NULL) AS worded
        FROM faults GROUP BY ALL
    ) USING (review_id, aspect_id)
    WHERE position IS NOT NULL
), wording AS (
    -- A theme words a complaint of its sentence that has its aspect or its place.
    SELECT review_id, theme_id, severity / count(*) OVER (PARTITION BY review_id, position, complaints.aspect_id) AS claim
    FROM themed JOIN complaints USING (review_id, position)
    WHERE complaints.aspect_id = themed.aspect_id OR complaints.start < themed.stop AND themed.start < complaints.stop
), claims AS MATERIALIZED (
    -- A theme that words none is a mild complaint itself.
    SELECT review_id, theme_id, sum(claim) AS claim, CASE WHEN sum(claim) IS NULL THEN _internal.least_severity() END AS extra
    FROM (SELECT review_id, theme_id FROM themed UNION ALL BY NAME FROM wording) GROUP BY review_id, theme_id
), rates AS (
    SELECT review_id, any_value(withheld) / sum(severity) AS rate
    FROM (SELECT review_id, severity FROM faults UNION ALL SELECT review_id, extra FROM claims WHERE extra > 0)
    JOIN _internal.withheld USING (review_id) GROUP BY review_id
)
-- Rounding hides the order in which threads added things up.
SELECT review_id, theme_id, round(coalesce(claim, extra) * rate, 10) FROM claims LEFT JOIN rates USING (review_id)
UNION ALL SELECT DISTINCT review_id, theme_id, NULL FROM raised WHERE opinion = 1
ORDER BY review_id  -- runs of one id take less room, and are joined sooner
