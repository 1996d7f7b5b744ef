-- The rows of `incoming` with a hash in place of their text, so that identity is settled without moving text about.

CREATE OR REPLACE TEMP MACRO whole_text(text, pros, cons) AS
CASE WHEN pros IS NULL AND cons IS NULL THEN text ELSE concat_ws(chr(10), text, pros, cons) END;

CREATE OR REPLACE TEMP TABLE fingerprints AS
SELECT * EXCLUDE (text, pros, cons, whole),
       digest(whole) AS text_key,
       whole IS NOT NULL AS has_text,
       coalesce(strlen(whole) >= 50, false) AS distinctive,  -- too long for two people to have written by chance
       CASE WHEN pros IS NOT NULL THEN coalesce(length(text) + 1, 0) END AS pros_start,
       CASE WHEN cons IS NOT NULL THEN coalesce(length(text) + 1, 0) + coalesce(length(pros) + 1, 0) END AS cons_start
FROM (SELECT *, whole_text(text, pros, cons) AS whole FROM incoming);
