-- Each side's `finalists` among the `candidates`, now that one can tell how much of its theme's name each sentence says.
-- Apostrophes are left out, as many reviewers do. A name may have two parts: "front desk: unhelpful".
WITH names AS (
    SELECT side_id, string_split(replace(replace(lower(name), '’', ''), '''', ''), ': ') AS phrases,
           [' ' || word[:$word_start] FOR word IN string_split(array_to_string(phrases, ' '), ' ')] AS beginnings
    FROM $sides
), scored AS (
    SELECT * REPLACE (round(
        penalty - $name_bonus * list_count([beginning FOR beginning IN beginnings IF contains(bare, beginning)]) / len(beginnings)
        - $phrase_bonus * (contains(bare, phrases[1])::INTEGER + contains(bare, phrases[-1])::INTEGER) / 2, 6
    ) AS penalty)
    FROM (SELECT *, ' ' || replace(replace(lower(sentence), '’', ''), '''', '') AS bare FROM $candidates)
    JOIN names USING (side_id)
)
SELECT side_id, review_id, position, stars, opinion, sentence,
       penalty + $hedge_penalty * regexp_matches(sentence, $hedges)::INTEGER AS penalty
FROM (FROM scored QUALIFY row_number() OVER (PARTITION BY side_id ORDER BY penalty, review_id, position) <= $finalists)
