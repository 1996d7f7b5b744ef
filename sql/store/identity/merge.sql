-- Stores the $arrivals with their text from $file, and notes that the rows of $outcomes were seen.
INSERT INTO _internal.reviews BY NAME
SELECT * EXCLUDE (item_name, text),  -- 016_long_texts.sql says why there are two columns
       if(strlen(text) < 4000, text, NULL) AS short_text, if(strlen(text) < 4000, NULL, text) AS long_text
FROM (SELECT whole_text(text, pros, cons) AS text FROM read_parquet($file))
POSITIONAL JOIN $arrivals WHERE review_id IS NOT NULL;

-- A restored review starts afresh: it may come back in an earlier version than it left in.
DELETE FROM _internal.identities WHERE $restore AND review_id IN (SELECT review_id FROM $outcomes WHERE was_removed);
DELETE FROM _internal.sightings WHERE $restore AND review_id IN (SELECT review_id FROM $outcomes WHERE was_removed);
DELETE FROM _internal.removed WHERE $restore AND key IN (SELECT unnest(bans || [review_id]) FROM $outcomes);

UPDATE _internal.sightings SET item = outcomes.item FROM $outcomes AS outcomes
WHERE moved AND outcome = 'updated' AND sightings.review_id = outcomes.review_id;
DELETE FROM $outcomes WHERE outcome = 'held_out' AND NOT is_known;
INSERT INTO _internal.identities (key, review_id)
SELECT DISTINCT key, review_id FROM (SELECT unnest([version, extra_version]) AS key, review_id FROM $outcomes)
ANTI JOIN _internal.identities USING (key, review_id) WHERE key IS NOT NULL;
INSERT INTO _internal.sightings BY NAME
SELECT * EXCLUDE (row), (SELECT coalesce(max(batch), 0) + 1 FROM _internal.sightings) AS batch
FROM (
    SELECT row, review_id, $source AS source, outcomes.item, id, digest(author) AS author, date,
           digest(title) AS title, fingerprints.text_key AS text, rating
    FROM $outcomes AS outcomes JOIN $fingerprints AS fingerprints USING (row)
) AS seen
WHERE NOT EXISTS (
    FROM _internal.sightings AS known WHERE known.review_id = seen.review_id AND known.source = seen.source
    AND (known.author, known.date, known.title, known.text, known.rating) IS NOT DISTINCT FROM
        (seen.author, seen.date, seen.title, seen.text, seen.rating) AND (known.id = seen.id OR seen.id IS NULL)
) ORDER BY row;

-- An item has the name that came with its latest review.
MERGE INTO _internal.items AS items
USING (
    SELECT item_id, arg_max(item_name, (coalesce(date, '-infinity'), arrival)) AS name, max(date) AS date
    FROM $arrivals WHERE review_id IS NOT NULL GROUP BY item_id ORDER BY item_id
) AS named ON items.item_id = named.item_id
WHEN MATCHED AND named.name <> items.name AND (items.name = items.item_id OR NOT EXISTS (
    FROM _internal.reviews AS later WHERE later.item_id = named.item_id AND later.date > named.date
)) THEN UPDATE SET name = named.name
WHEN NOT MATCHED THEN INSERT VALUES (named.item_id, coalesce(named.name, named.item_id), $has_items);
