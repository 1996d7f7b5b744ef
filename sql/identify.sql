-- Finds which review each row of `fingerprints` is, and leaves `identified`.
-- Variables: source, ids_identify, item (for rows that name none).

CREATE OR REPLACE TEMP TABLE keyed AS
WITH judged AS (
    SELECT * REPLACE (coalesce(item_id, getvariable('item')) AS item_id),
           getvariable('ids_identify') AND source_id IS NOT NULL AS id_identifies,
           person IS NOT NULL AND date IS NOT NULL AS signed
    FROM fingerprints
)
SELECT row, item_id, coalesce(edited, date) AS changed,
       CASE WHEN id_identifies THEN hashed(getvariable('source'), item_id, source_id) END AS id_key,
       -- Where author, date and text say much, the hour may differ. Where they say little, all else must agree.
       CASE WHEN signed OR distinctive THEN hashed(item_id, person, date::DATE, text_key, NULL)
            ELSE hashed(item_id, person, date, text_key,
                        json_array(title, rating, [(given.aspect, given.rating) FOR given IN aspect_ratings]))
       END AS content,
       -- Whether equal content means one review. If not, the second "Great!" of a file is a second review.
       CASE WHEN id_identifies THEN signed AND text_size > 0
            ELSE signed OR person IS NOT NULL AND text_size > 0 OR distinctive AND date IS NOT NULL END AS sure,
       hashed(author, date, edited, title, text_key, stars, aspect_ratings) AS version,
       CASE WHEN extra IS NOT NULL THEN hashed(version, extra) END AS extra_key
FROM judged;

-- All that the store knows of the reviews that have one of these ids or contents, removed ones included.
CREATE OR REPLACE TEMP TABLE known AS
SELECT rowid AS age, * FROM _internal.identities
WHERE review_id IN (
    SELECT review_id FROM _internal.identities WHERE key IN (SELECT unnest([id_key, content]) FROM keyed)
);

-- A handle stands for the rows that share an id, or for one row that has none.
CREATE OR REPLACE TEMP TABLE matches AS
WITH handled AS (
    SELECT coalesce(id_key, -row) AS handle, * FROM keyed
    WHERE id_key IN (SELECT key FROM known) OR content IN (SELECT key FROM known)
), by_id AS (
    SELECT handle, review_id FROM handled JOIN known ON key = id_key
), by_content AS (
    SELECT handle, review_id FROM handled ANTI JOIN by_id USING (handle) JOIN known ON key = content WHERE sure
), lookalikes AS (
    SELECT handle, content, row_number() OVER (PARTITION BY content ORDER BY handle < 0, min(row)) AS place
    FROM handled ANTI JOIN by_id USING (handle) WHERE NOT sure GROUP BY handle, content
), unclaimed AS (
    SELECT key AS content, review_id, has_id, row_number() OVER (PARTITION BY key ORDER BY has_id, age) AS place
    FROM (
        SELECT *, review_id IN (SELECT review_id FROM known WHERE source = getvariable('source')) AS has_id FROM known
    ) ANTI JOIN by_id USING (review_id) WHERE key IN (SELECT content FROM lookalikes)
), by_place AS (
    -- Look-alikes pair off one to one, but two ids of one source tell them apart.
    SELECT handle, review_id FROM lookalikes JOIN unclaimed USING (content, place) WHERE handle < 0 OR NOT has_id
)
SELECT handle, min(review_id) AS known_id
FROM (FROM by_id UNION ALL FROM by_content UNION ALL FROM by_place) GROUP BY handle;

-- A new review is numbered by its id or its content, so that its number doesn't depend on when it came.
CREATE OR REPLACE TEMP TABLE identified AS
WITH matched AS (
    SELECT keyed.*, known_id FROM keyed LEFT JOIN matches ON handle = coalesce(id_key, -row)
), twins AS (
    SELECT content, coalesce(min(known_id), min(id_key), content) AS twin_id FROM matched WHERE sure GROUP BY content
), counted AS (
    SELECT row,
           hashed(content, coalesce(earlier, 0) + row_number() OVER (PARTITION BY content ORDER BY row)) AS own_id
    FROM matched LEFT JOIN (SELECT key AS content, count(*) AS earlier FROM known GROUP BY key) USING (content)
    WHERE known_id IS NULL AND id_key IS NULL AND NOT sure
)
SELECT matched.* EXCLUDE (known_id, sure),
       coalesce(known_id, CASE WHEN sure THEN twin_id END, id_key, own_id) AS review_id
FROM matched LEFT JOIN twins USING (content) LEFT JOIN counted USING (row);

DROP TABLE keyed;
