-- Stores the added and updated rows of `identified`. The updated ones' earlier selves have already left.
-- Variables: last_arrival, from_column, restore.

INSERT INTO _internal.reviews
SELECT getvariable('last_arrival') + 1 + row, review_id, source, new.source_id, id_identifies, new.item_id, new.author,
       new.date, new.edited, new.title, whole_text(text, pros, cons), pros_start, cons_start, new.rating, new.stars,
       new.aspect_ratings, new.extra,
       coalesce(strlen(new.title), 0) + coalesce(strlen(whole_text(text, pros, cons)), 0), text_key, version
FROM incoming JOIN (FROM identified WHERE outcome IN ('added', 'updated')) AS new USING (row);

CREATE OR REPLACE TEMP TABLE new_keys AS
SELECT DISTINCT key, review_id FROM (SELECT unnest([id_key, content_key, version]) AS key, review_id FROM identified)
WHERE key IS NOT NULL;

INSERT INTO _internal.identities
FROM new_keys ANTI JOIN (FROM _internal.identities WHERE key IN (SELECT key FROM new_keys)) USING (key, review_id);

DELETE FROM _internal.removed WHERE getvariable('restore') AND key IN (SELECT key FROM bans UNION SELECT key FROM new_keys);

CREATE OR REPLACE TEMP TABLE named AS
SELECT item_id, arg_max(item_name, row) AS name FROM identified WHERE outcome IN ('added', 'updated') GROUP BY item_id;

UPDATE _internal.items AS items SET name = named.name FROM named
WHERE items.item_id = named.item_id AND items.name <> named.name;

INSERT INTO _internal.items
SELECT item_id, coalesce(name, item_id), getvariable('from_column') FROM named ANTI JOIN _internal.items USING (item_id)
ORDER BY item_id;

DROP TABLE incoming;
