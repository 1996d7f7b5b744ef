-- A sentence for each aspect's shift, from its `latest` reviews: a clear complaint about that alone, of a readable length.
WITH spoken AS (
    SELECT review_id, position, -1 - aspect_id AS matter, (1 - weight) + (stars - 1) / 2 AS doubt FROM _internal.mentions
    WHERE opinion = -1 AND rowid IN (
        SELECT rowid FROM _internal.mentions WHERE review_id IN (SELECT review_id FROM $latest WHERE matter < 0))
), sentences AS (
    FROM _internal.sentences WHERE rowid IN (SELECT rowid FROM _internal.sentences SEMI JOIN $latest USING (review_id))
), shortlist AS MATERIALIZED (
    SELECT shift, row, review_id, start, stop,
           round(doubt + $odd_length * abs(ln((stop - start) / $best_length))
                 + $disagreement * greatest(0, $clear_review_stars + coalesce(stars, 3) - 3), 6) AS penalty
    FROM $latest JOIN spoken USING (review_id, matter) JOIN sentences USING (review_id, position)
    WHERE stop - start <= $longest
    QUALIFY row_number() OVER (PARTITION BY shift ORDER BY penalty, review_id, position) <= $candidates
), cut AS (
    SELECT shortlist.*, substr(concat_ws(chr(10), title, text), start + 1, stop - start) AS sentence
    FROM _internal.reviews AS reviews JOIN shortlist ON shortlist.row = reviews.rowid
)
SELECT shift, trim(regexp_replace(sentence, '[\s\p{Cc}]+', ' ', 'g')) AS quote, review_id
FROM cut WHERE NOT regexp_matches(sentence, $garbled)
QUALIFY row_number() OVER (PARTITION BY shift ORDER BY penalty, review_id, start) = 1
