-- Finds which rows of `incoming` are reviews that the store already knows. Leaves `identified`, without their text.
-- Variables: source, ids_identify, item (for rows that name none), restore.

CREATE OR REPLACE TEMP TABLE keyed AS
WITH placed AS (
    SELECT * REPLACE (coalesce(item_id, getvariable('item')) AS item_id),
           getvariable('ids_identify') AND source_id IS NOT NULL AS id_identifies
    FROM fingerprints
), judged AS (
    -- Only an author makes equal texts one review. Otherwise the second "Great!" of a file is a second review.
    SELECT *, author IS NOT NULL AND has_text AND (date IS NOT NULL OR NOT id_identifies) AS signed,
           hashed(item_id, author, date, text_key,
                  CASE WHEN author IS NULL AND NOT distinctive OR NOT has_text THEN stars END,
                  CASE WHEN NOT has_text THEN title END) AS content
    FROM placed
)
SELECT *,
       CASE WHEN id_identifies THEN hashed(getvariable('source'), item_id, source_id) END AS id_key,
       hashed(content, CASE WHEN signed THEN 1 ELSE row_number() OVER (PARTITION BY content ORDER BY row) END) AS content_key
FROM judged;

CREATE OR REPLACE TEMP TABLE matches AS
WITH by_id AS (
    SELECT row, min(review_id) AS review_id FROM _internal.identities JOIN keyed ON key = id_key GROUP BY row
), by_content AS (
    SELECT row, min(review_id) AS review_id
    FROM _internal.identities JOIN keyed ON key = content_key JOIN _internal.reviews AS stored USING (review_id)
    -- Two ids of one source tell apart what only looks alike.
    WHERE signed OR NOT (keyed.id_identifies AND stored.id_identifies AND stored.source = getvariable('source'))
    GROUP BY row
)
SELECT row, coalesce(by_id.review_id, by_content.review_id) AS known_id, by_id.review_id IS NOT NULL AS by_id
FROM by_id FULL JOIN by_content USING (row);

-- A removed review's content holds out only what would have matched it.
CREATE OR REPLACE TEMP TABLE bans AS
SELECT row, key
FROM (
    SELECT row, unnest([id_key, CASE WHEN signed OR distinctive OR NOT id_identifies THEN content_key END,
                        hashed('item', item_id), hashed('author', author)]) AS key
    FROM keyed WHERE EXISTS (FROM _internal.removed)
)
SEMI JOIN _internal.removed USING (key);

CREATE OR REPLACE TEMP TABLE identified AS
WITH numbered AS (
    SELECT keyed.*, coalesce(by_id, false) AS by_id,
           coalesce(known_id, min(known_id) OVER alike, min(coalesce(id_key, content_key)) OVER alike) AS review_id
    FROM keyed LEFT JOIN matches USING (row)
    WHERE getvariable('restore') OR known_id IS NOT NULL OR row NOT IN (SELECT row FROM bans)
    WINDOW alike AS (PARTITION BY content_key)
), stored AS (
    SELECT * EXCLUDE (text) FROM _internal.reviews WHERE review_id IN (SELECT known_id FROM matches)
), merged AS (
    -- Another source's copy of a review adds what it has and takes nothing away.
    SELECT new.row, new.review_id, new.item_id, new.item_name, new.id_key, new.content_key, new.text_key,
           new.author, new.date, new.edited, new.pros_start, new.cons_start,
           coalesce(kept.source, getvariable('source')) AS source,
           coalesce(kept.source_id, new.source_id) AS source_id,
           CASE WHEN kept.source_id IS NULL THEN new.id_identifies ELSE kept.id_identifies END AS id_identifies,
           coalesce(new.title, kept.title) AS title,
           CASE WHEN kept.stars IS NULL OR kept.source = getvariable('source') THEN coalesce(new.rating, kept.rating)
                ELSE kept.rating END AS rating,
           CASE WHEN kept.stars IS NULL OR kept.source = getvariable('source') THEN coalesce(new.stars, kept.stars)
                ELSE kept.stars END AS stars,
           CASE WHEN len(new.aspect_ratings) > 0 THEN list_sort(new.aspect_ratings) ELSE kept.aspect_ratings END
               AS aspect_ratings,
           coalesce(new.extra, stored.extra) AS extra,
           stored.version AS stored_version,
           coalesce(new.edited, new.date) < coalesce(stored.edited, stored.date) AS is_older
    FROM numbered AS new
    LEFT JOIN stored USING (review_id)
    LEFT JOIN stored AS kept ON kept.review_id = new.review_id AND (NOT new.by_id OR kept.source <> getvariable('source'))
), versioned AS (
    SELECT *, hashed(review_id, author, date, edited, title, text_key, stars, aspect_ratings, extra) AS version FROM merged
)
SELECT *,
       CASE WHEN row_number() OVER (PARTITION BY review_id ORDER BY coalesce(edited, date) DESC NULLS LAST, row DESC) > 1
                THEN 'repeated'
            WHEN stored_version IS NULL THEN 'added'
            WHEN is_older OR version IN (SELECT key FROM _internal.identities WHERE key IN (SELECT version FROM versioned))
                THEN 'unchanged'
            ELSE 'updated' END AS outcome
FROM versioned;
