-- The rows of `incoming` with a hash in place of their text, so that identity is settled without moving text about.
-- Variable: anonymous, the names that sites give to nobody in particular.

CREATE OR REPLACE TEMP MACRO whole_text(text, pros, cons) AS
CASE WHEN pros IS NULL AND cons IS NULL THEN text ELSE concat_ws(chr(10), text, pros, cons) END;

CREATE OR REPLACE TEMP TABLE fingerprints AS
SELECT * EXCLUDE (text, pros, cons, whole)
         REPLACE (CASE WHEN len(aspect_ratings) > 0 THEN list_sort(aspect_ratings) END AS aspect_ratings),
       digest(whole) AS text_key,
       coalesce(strlen(whole), 0)::INTEGER AS text_size,
       text_size >= 50 AS distinctive,  -- too long for two people to have written by chance
       CASE WHEN NOT list_contains(getvariable('anonymous'), lower(author)) THEN author END AS person,
       CASE WHEN pros IS NOT NULL THEN coalesce(length(text) + 1, 0) END AS pros_start,
       CASE WHEN cons IS NOT NULL THEN coalesce(length(text) + 1, 0) + coalesce(length(pros) + 1, 0) END AS cons_start
FROM (SELECT *, rowid AS place, whole_text(text, pros, cons) AS whole FROM incoming);
