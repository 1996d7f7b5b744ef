-- What becomes of each row of $fingerprints, given what was $decided of it, and the fields that its review then has,
-- named `its_`.
WITH hashes AS (  -- a new review is numbered by its id or content, so that its number doesn't depend on when it came
    SELECT decided.*, item_ids.item_id, known_id <> 0 AS is_known,
           CASE WHEN id IS NULL THEN hashed(item_ids.item_id, author, date::DATE, text_key, NULL)
                ELSE hashed($source, item_ids.item_id, source_id) END AS base,
           row_number() OVER (PARTITION BY base ORDER BY known_id = 0, row) AS place,
           CASE WHEN place = 1 THEN base ELSE hashed(base, place) END AS number
    FROM $decided AS decided JOIN $fingerprints USING (row) LEFT JOIN $item_ids AS item_ids ON item_ids.item = decided.item
), numbered AS (
    SELECT *, CASE WHEN is_known THEN known_id WHEN number NOT IN (SELECT review_id FROM _internal.identities) THEN number
                   ELSE hashed(number, (SELECT count(*) FROM _internal.identities)) END AS review_id
    FROM hashes
), stored AS (
    SELECT * EXCLUDE (text, short_text, long_text),
           map(_internal.unpacked(extra_names), _internal.unpacked(extra_values)) AS extra,
           CASE WHEN rated_aspects IS NOT NULL THEN list_zip(
               _internal.unpacked(rated_aspects), _internal.unpacked(rated_ratings), _internal.unpacked(rated_stars)
           )::STRUCT(aspect VARCHAR, rating DOUBLE, stars DOUBLE)[] END AS aspect_ratings
    FROM _internal.reviews WHERE review_id IN (SELECT known_id FROM $decided)
), merged AS (
    SELECT new.row, review_id, numbered.item, numbered.item_id, is_known, is_guess, new.version, new.text_key,
           new.row = latest_row AS is_latest, old.item_id IS NOT NULL AS is_stored,
           CASE WHEN new.extra IS NOT NULL THEN hashed(new.version, new.extra) END AS extra_version,
           [numbered.item, CASE WHEN EXISTS (FROM _internal.removed) THEN hashed('author', new.author) END] AS bans,
           new.text_key IS DISTINCT FROM old.text_key AS reworded, numbered.item_id <> old.item_id AS moved,
           reworded OR same_site OR old.source = $source AS speaks,
           coalesce(old.source, $source) AS its_source, if(is_stored, old.source_id, new.source_id) AS its_source_id,
           merged_field('author' IN $fields, speaks, new.author, old.author) AS its_author,
           merged_field(new.date <> old.date::DATE OR old.date IS NULL, speaks, new.date, old.date) AS its_date,
           merged_field(new.edited IS NOT NULL, speaks, new.edited, old.edited) AS its_edited,
           merged_field('title' IN $fields, speaks, new.title, old.title) AS its_title,
           merged_field('rating' IN $fields, speaks, new.rating, old.rating) AS its_rating,
           merged_field('aspect_ratings' IN $fields, speaks, new.aspect_ratings, old.aspect_ratings) AS aspects,
           filled(map_concat(old.extra, map_from_entries([
               entry FOR entry IN map_entries(new.extra) IF entry.value IS NOT NULL OR entry.key IN $kept::VARCHAR[]
           ]))) AS its_extra,
           its_rating IS DISTINCT FROM old.rating AS rerated,
           as_given(aspects) IS DISTINCT FROM as_given(old.aspect_ratings) AS rerated_aspects,
           -- A stored rating keeps its stars, unless the user names this file's scale.
           new.rating = old.rating AND new.stars <> old.stars AND speaks AS had_other_scale,
           if(rerated OR $scale_given AND had_other_scale, new.stars, old.stars) AS its_stars,
           if(rerated_aspects OR $aspect_scale_given, aspects, old.aspect_ratings) AS its_aspects,
           reworded OR rerated OR rerated_aspects OR (its_author, its_date, its_edited, its_title)
               IS DISTINCT FROM (old.author, old.date, old.edited, old.title) AS is_edit,
           moved OR (its_stars, its_aspects) IS DISTINCT FROM (old.stars, old.aspect_ratings) AS is_correction,
           its_extra IS DISTINCT FROM filled(old.extra) AS has_other_extra,
           CASE WHEN $reread THEN coalesce(new.edited < old.edited, false)
                WHEN speaks AND (new.edited IS NOT NULL OR old.edited IS NULL)
                THEN nullif(coalesce(new.edited, its_date), coalesce(old.edited, old.date))
                     < coalesce(old.edited, old.date) END AS dated_earlier
    FROM $fingerprints AS new JOIN numbered ON numbered.row = latest_row LEFT JOIN stored AS old USING (review_id)
), judged AS (
    SELECT *, is_known AND NOT is_stored AS was_removed,
           -- With no date to go by, a version that the review has had before is an earlier one.
           CASE WHEN NOT is_edit THEN is_seen AND is_correction IS NOT TRUE
                ELSE coalesce(dated_earlier, is_seen OR (reworded OR rerated) AND EXISTS (
                    FROM _internal.sightings AS past WHERE past.review_id = merged.review_id
                    AND past.text IS NOT DISTINCT FROM text_key AND (reworded OR past.rating = its_rating)))
           END AS is_earlier
    FROM merged LEFT JOIN (
        SELECT key, review_id AS seen_in, true AS is_seen FROM _internal.identities SEMI JOIN stored USING (review_id)
    ) ON key = if(is_edit, version, extra_version) AND seen_in = review_id
)
SELECT *, CASE WHEN NOT $restore AND (was_removed OR bans[1] IN (FROM _internal.removed)
                                      OR bans[2] IN (FROM _internal.removed)) THEN 'held_out'
               WHEN NOT is_latest THEN 'repeated'
               WHEN NOT is_stored THEN 'added'
               WHEN is_earlier THEN if(reworded OR rerated, 'outdated', 'unchanged')
               WHEN is_edit OR is_correction OR has_other_extra THEN 'updated' ELSE 'unchanged' END AS outcome,
       is_stored AND NOT is_edit AND is_correction IS NOT TRUE AS only_segments_change
FROM judged
