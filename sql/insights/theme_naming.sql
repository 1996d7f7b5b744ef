-- Each side's `finalists` among the `candidates`, now that one can tell how much of its theme's name each sentence says.
-- Apostrophes are left out, as many reviewers do. A name may have two parts: "front desk: unhelpful".
WITH names AS (
    SELECT side_id, string_split(replace(replace(lower(name), '’', ''), '''', ''), ': ') AS phrases,
           [' ' || word[:$word_start] FOR word IN string_split(array_to_string(phrases, ' '), ' ')] AS beginnings
    FROM $sides
), scored AS (
    SELECT *, list_count([beginning FOR beginning IN beginnings IF contains(bare, beginning)]) / len(beginnings) AS words,
           if(contains(bare, phrases[1]), $subject_share, 0) + if(contains(bare, phrases[-1]), 1 - $subject_share, 0) AS parts,
           round(penalty - $name_bonus * words - $phrase_bonus * parts, 6) AS with_naming
    FROM (SELECT *, ' ' || replace(replace(lower(sentence), '’', ''), '''', '') AS bare FROM $candidates)
    JOIN names USING (side_id)
    QUALIFY row_number() OVER (PARTITION BY side_id ORDER BY with_naming, review_id, position) <= $finalists
)
SELECT side_id, review_id, position, stars, opinion, sentence,
       with_naming + $hedge_penalty * regexp_matches(sentence, $hedges)::INTEGER AS penalty
FROM scored
