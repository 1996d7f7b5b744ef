-- Sorts the rows of `identified` into `outcomes`. Those of stored reviews are unchanged until revise.sql has seen them.
-- Variables: restore, any_removed.

CREATE OR REPLACE TEMP TABLE stored AS
SELECT * EXCLUDE (text),
       CASE WHEN rated_aspects IS NOT NULL THEN list_zip(
           _internal.unpacked(rated_aspects), _internal.unpacked(rated_ratings), _internal.unpacked(rated_stars)
       )::STRUCT(aspect VARCHAR, rating DOUBLE, stars DOUBLE)[] END AS aspect_ratings,
       map(_internal.unpacked(extra_names), _internal.unpacked(extra_values)) AS extra
FROM _internal.reviews WHERE review_id IN (SELECT known_id FROM matches);

CREATE OR REPLACE TEMP TABLE bans AS
SELECT row, key
FROM (
    SELECT row, unnest([hashed('item', identified.item_id), hashed('author', author)]) AS key
    FROM identified JOIN fingerprints USING (row) WHERE getvariable('any_removed')
)
SEMI JOIN _internal.removed USING (key);

CREATE OR REPLACE TEMP TABLE outcomes AS
WITH latest AS (
    SELECT review_id, arg_max(row, (coalesce(changed, '-infinity'), row)) AS latest_row
    FROM identified GROUP BY review_id
), absent AS (
    SELECT known_id AS review_id, true AS gone
    FROM (SELECT known_id FROM matches EXCEPT SELECT review_id FROM stored)
)
SELECT row, review_id, gone IS NOT NULL AS was_removed,
       CASE WHEN NOT getvariable('restore') AND (was_removed OR row IN (SELECT row FROM bans)) THEN 'held_out'
            WHEN row <> latest_row THEN 'repeated'
            WHEN review_id IN (SELECT review_id FROM stored) THEN 'unchanged'
            ELSE 'added' END AS outcome
FROM identified JOIN latest USING (review_id) LEFT JOIN absent USING (review_id);

CREATE OR REPLACE TEMP TABLE revised AS
SELECT 0::BIGINT AS row, review_id, source, source_id, id_identifies, author, date, edited, title, rating, stars,
       aspect_ratings, extra, false AS says_otherwise, false AS is_earlier
FROM stored LIMIT 0;
