-- The rows of $file in their $items, with a hash in place of their text, so that no text is moved about.
-- Rows with one `twin` are one review.
WITH read AS MATERIALIZED (
    SELECT * EXCLUDE (text, former_text, other_text, pros, cons, empty, too_long, given_id, given_name, placed_id)
             REPLACE (placed_id AS item_id, nullif(list_sort(aspect_ratings), []) AS aspect_ratings),
           digest(whole_text(text, pros, cons)) AS text_key,
           -- The store may know it by its other version, of a translation and the original.
           CASE WHEN digest(other_text) IN (SELECT text FROM _internal.sightings) THEN digest(other_text)
                WHEN former_text IS NULL THEN text_key ELSE digest(former_text) END AS former_key,
           coalesce(strlen(whole_text(text, pros, cons)), 0)::INTEGER AS text_size,
           CASE WHEN pros IS NOT NULL THEN coalesce(length(text) + 1, 0) END AS pros_start,
           CASE WHEN cons IS NOT NULL THEN coalesce(length(text) + 1, 0) + coalesce(length(pros) + 1, 0) END AS cons_start
    FROM read_parquet($file) JOIN $items
    ON given_id IS NOT DISTINCT FROM item_id AND given_name IS NOT DISTINCT FROM item_name
    WHERE NOT empty
), written AS (
    SELECT author, item_id, coalesce(source_id, hash(date, text_key, rating)::VARCHAR)
    FROM read WHERE author IS NOT NULL UNION
    SELECT author, item_id, coalesce(source_id, hash(date, text_key, rating)::VARCHAR)
    FROM _internal.reviews SEMI JOIN read USING (author)
), signed AS NOT MATERIALIZED (
    SELECT *, hash(item, source_id) AS id_in_item,
           hash(author, date, edited, title, text_key, stars, aspect_ratings) AS content,
           author IS NOT NULL AND lower(author) NOT IN $anonymous AND author NOT IN (FROM placeholders('written')) AS named
    FROM read
), twinned AS NOT MATERIALIZED (
    -- An id that stands twice is one review's only if the row is the same, or plainly an edit of the other.
    SELECT *, CASE WHEN NOT regexp_full_match(source_id, '\d([.,]\d+)?[eE]\+\d+') AND id_in_item NOT IN (
                  SELECT id_in_item FROM signed GROUP BY ALL HAVING (
                      min(content) = max(content) OR min(hash(author)) = max(hash(author)) AND bool_and(named)
                      OR min(date) = max(date) AND min(edited) < max(edited)) IS NOT TRUE
              ) THEN digest(source_id) END AS id,
           named AND (text_size > 0 OR date IS NOT NULL) OR text_size >= $distinctive AND date IS NOT NULL AS is_unique
    FROM signed
)
SELECT * EXCLUDE (id_in_item, content, is_unique),
       hashed(author, date, edited, title, text_key, stars, aspect_ratings) AS version,
       CASE WHEN is_unique AND (id IS NULL OR $ids_count_rows)
            THEN hash(item, content, [extra[name] FOR name IN $telling::VARCHAR[]])
            WHEN id IS NOT NULL THEN id_in_item ELSE hash(row) END AS twin, row AS latest_row
FROM twinned
