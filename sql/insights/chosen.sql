-- The reviews that the other files of this folder look at, with their mentions and totals. They are copied, so that
-- the large tables are searched only once. Variables: items (NULL for all), since.
CREATE OR REPLACE TEMP TABLE chosen AS
SELECT rowid AS row, review_id, item_id, date, stars, size FROM _internal.reviews
WHERE CASE WHEN getvariable('items') IS NULL THEN true
           ELSE list_contains(getvariable('items')::VARCHAR[], item_id) END
  AND (getvariable('since') IS NULL OR date >= getvariable('since')::TIMESTAMP);

-- Finding the rows' places first lets DuckDB skip most of the other columns.
CREATE OR REPLACE TEMP TABLE chosen_mentions AS
FROM _internal.mentions WHERE rowid IN (SELECT rowid FROM _internal.mentions SEMI JOIN chosen USING (review_id));

CREATE OR REPLACE TEMP TABLE chosen_totals AS FROM _internal.review_totals SEMI JOIN chosen USING (review_id);

-- A sentence praises or faults an aspect when its stars are this far from 3.
CREATE OR REPLACE TEMP MACRO side_of(stars) AS CASE WHEN stars >= 3.6 THEN 'praise' WHEN stars <= 2.4 THEN 'fault' END;
