-- Stores the rows that `outcomes` calls added or updated. The updated ones' earlier selves have already left.
-- Variables: source, last_arrival, from_column, restore.

-- A row for each of `incoming`, in its order, so that the text can stream past: a hash join would hold all of it, and
-- once that spills to disk the reviews would no longer lie in order of arrival.
CREATE OR REPLACE TEMP TABLE arriving AS
WITH fields AS (
    SELECT row, review_id, getvariable('source') AS source, source_id, id_key IS NOT NULL AS id_identifies,
           author, date, edited, title, rating, stars, aspect_ratings, extra, identified.item_id
    FROM (SELECT row FROM outcomes WHERE outcome = 'added') JOIN identified USING (row) JOIN fingerprints USING (row)
    UNION ALL
    SELECT revised.* EXCLUDE (says_otherwise, is_earlier), item_id FROM revised JOIN identified USING (row)
    WHERE NOT is_earlier
)
SELECT getvariable('last_arrival') + 1 + row AS arrival, fields.* EXCLUDE (row, aspect_ratings, extra),
       packed([given.aspect FOR given IN fields.aspect_ratings]) AS rated_aspects,
       packed([given.rating FOR given IN fields.aspect_ratings]) AS rated_ratings,
       packed([given.stars FOR given IN fields.aspect_ratings]) AS rated_stars,
       packed([kept.key FOR kept IN map_entries(fields.extra) IF kept.value IS NOT NULL]) AS extra_names,
       packed([kept.value FOR kept IN map_entries(fields.extra) IF kept.value IS NOT NULL]) AS extra_values,
       text_key, pros_start, cons_start,
       coalesce(strlen(fields.title), 0) + text_size AS size
FROM fingerprints LEFT JOIN fields USING (row) ORDER BY place;

INSERT INTO _internal.reviews BY NAME
SELECT arriving.*, whole_text(text, pros, cons) AS text
FROM incoming POSITIONAL JOIN arriving WHERE review_id IS NOT NULL;

-- A restored review starts afresh: it may come back in an earlier version than it left in.
DELETE FROM _internal.identities
WHERE getvariable('restore') AND review_id IN (SELECT review_id FROM outcomes WHERE was_removed);
DELETE FROM known WHERE getvariable('restore') AND review_id IN (SELECT review_id FROM outcomes WHERE was_removed);
DELETE FROM _internal.removed WHERE getvariable('restore') AND key IN (SELECT key FROM bans);

INSERT INTO _internal.identities
SELECT key, review_id, max(source)
FROM (
    SELECT row, review_id, unnest([id_key, content, version, extra_key]) AS key,
           unnest([getvariable('source')]) AS source  -- which only the id has
    FROM identified SEMI JOIN (SELECT row FROM outcomes WHERE outcome <> 'held_out' OR was_removed) USING (row)
)
ANTI JOIN known USING (key, review_id)
WHERE key IS NOT NULL GROUP BY key, review_id ORDER BY min(row);

-- An item has the name that came with its latest review.
CREATE OR REPLACE TEMP TABLE named AS
SELECT identified.item_id, arg_max(item_name, (coalesce(date, '-infinity'), row)) AS name, max(date) AS date
FROM (SELECT row FROM outcomes WHERE outcome IN ('added', 'updated'))
JOIN identified USING (row) JOIN fingerprints USING (row)
GROUP BY identified.item_id;

WITH renamed AS (SELECT named.* FROM named JOIN _internal.items AS items USING (item_id) WHERE named.name <> items.name)
UPDATE _internal.items AS items SET name = renamed.name FROM renamed
WHERE items.item_id = renamed.item_id AND (
    items.name = items.item_id
    OR NOT EXISTS (FROM _internal.reviews AS later WHERE later.item_id = renamed.item_id AND later.date > renamed.date)
);

INSERT INTO _internal.items
SELECT item_id, coalesce(name, item_id), getvariable('from_column') FROM named ANTI JOIN _internal.items USING (item_id)
ORDER BY item_id;
