-- For a file with no item column: lists in `places` the items with which it shares reviews, NULL for removed ones.
-- Variables: source, ids_identify, default_item.

CREATE OR REPLACE TEMP TABLE places AS
WITH contents AS (
    -- A shared "Great!" or bare rating is weak evidence, so each content counts once, and by its length.
    SELECT author, date, text_key, stars,
           max(text_size + 20 * (person IS NOT NULL AND date IS NOT NULL)::INTEGER) AS evidence,
           bool_or(distinctive OR text_size > 0 AND person IS NOT NULL AND date IS NOT NULL) AS sure
    FROM fingerprints GROUP BY author, date, text_key, stars
), shared AS (
    SELECT DISTINCT stored.item_id, new.*
    FROM contents AS new JOIN _internal.reviews AS stored
    ON new.text_key IS NOT DISTINCT FROM stored.text_key AND new.author IS NOT DISTINCT FROM stored.author
       AND new.date IS NOT DISTINCT FROM stored.date AND new.stars IS NOT DISTINCT FROM stored.stars
    UNION ALL BY NAME
    SELECT stored.item_id, text_size AS evidence, true AS sure
    FROM fingerprints JOIN _internal.reviews AS stored USING (source_id)
    WHERE getvariable('ids_identify') AND id_identifies AND source = getvariable('source')
      -- Small numbers may be counted for each item anew.
      AND NOT coalesce(try_cast(source_id AS BIGINT) < 1000000 AND stored.item_id <> getvariable('default_item'), false)
    UNION ALL BY NAME
    SELECT CASE WHEN hashed('emptied', getvariable('default_item')) IN (FROM _internal.removed)
                THEN getvariable('default_item') END AS item_id, *
    FROM contents WHERE hashed('itemless', author, date, text_key, stars) IN (FROM _internal.removed)
)
SELECT item_id, sum(evidence) AS evidence FROM shared GROUP BY item_id
HAVING bool_or(sure) OR 4 * sum(evidence) > (SELECT sum(evidence) FROM contents)
    OR item_id = getvariable('default_item');
