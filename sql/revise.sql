-- Finds which rows of `outcomes` change their stored review, and leaves its new fields in `revised`.
-- Variables: source, fields (those that the file has), reread (with other columns or scales than before).

-- The review's own source, or whichever brings an edit, speaks for the fields that it has. Any other only fills gaps.
CREATE OR REPLACE TEMP MACRO chosen(field, leads, new, old) AS
CASE WHEN NOT leads THEN coalesce(old, new) WHEN list_contains(getvariable('fields'), field) THEN new ELSE old END;

INSERT INTO revised BY NAME
WITH paired AS (
    SELECT identified.*, new, old, new.text_key IS DISTINCT FROM old.text_key AS reworded,
           reworded OR old.source = getvariable('source') AS leads
    FROM (SELECT row FROM outcomes WHERE outcome = 'unchanged') JOIN identified USING (row)
    JOIN fingerprints AS new USING (row) JOIN stored AS old ON old.review_id = identified.review_id
), merged AS (
    SELECT paired.*,
           chosen('author', leads, new.author, old.author) AS author,
           chosen('date', leads, coalesce(new.date, old.date), old.date) AS date,
           chosen('edited', leads, coalesce(new.edited, old.edited), old.edited) AS edited,
           chosen('title', leads, new.title, old.title) AS title,
           chosen('rating', leads, new.rating, old.rating) AS rating,
           chosen('rating', leads, new.stars, old.stars) AS stars,
           chosen('aspect_ratings', leads, new.aspect_ratings, old.aspect_ratings) AS aspect_ratings,
           CASE WHEN new.extra IS NULL THEN old.extra ELSE map_concat(old.extra, new.extra) END AS extra
    FROM paired
), differing AS (
    SELECT *, reworded OR (author, date, edited, title, stars, aspect_ratings) IS DISTINCT FROM
                  (old.author, old.date, old.edited, old.title, old.stars, old.aspect_ratings) AS is_edit,
           coalesce(old.edited, old.date) AS last_changed
    FROM merged WHERE is_edit OR extra IS DISTINCT FROM old.extra
)
SELECT row, review_id, old.source, old.source_id, old.id_identifies, author, date, edited, title, rating, stars,
       aspect_ratings, extra, reworded OR stars IS DISTINCT FROM old.stars AS says_otherwise,
       -- With no date to go by, a version that the review has had before is an earlier one.
       CASE WHEN getvariable('reread') THEN coalesce(new.edited < old.edited, false)
            WHEN NOT is_edit THEN (extra_key, review_id) IN (SELECT key, review_id FROM known)
            WHEN leads AND changed <> last_changed THEN changed < last_changed
            ELSE (version, review_id) IN (SELECT key, review_id FROM known)
                 OR reworded AND (content, review_id) IN (SELECT key, review_id FROM known) END AS is_earlier
FROM differing;

UPDATE outcomes SET outcome = CASE WHEN is_earlier THEN 'outdated' ELSE 'updated' END
FROM revised WHERE revised.row = outcomes.row AND (says_otherwise OR NOT is_earlier);
