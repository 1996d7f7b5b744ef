-- The reviews that the other files of this folder look at. Variables: items (NULL for all), since.
-- A single item is compared with =, which lets DuckDB skip the text of the others unread.
CREATE OR REPLACE TEMP VIEW chosen AS
FROM _internal.reviews
WHERE CASE WHEN getvariable('items') IS NULL THEN true
           ELSE list_contains(getvariable('items')::VARCHAR[], item_id) END
  AND (getvariable('since') IS NULL OR date >= getvariable('since')::TIMESTAMP);

-- A sentence praises or faults an aspect when its stars are this far from 3.
CREATE OR REPLACE TEMP MACRO side_of(stars) AS CASE WHEN stars >= 3.6 THEN 'praise' WHEN stars <= 2.4 THEN 'fault' END;
