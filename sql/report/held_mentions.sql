-- The held reviews' mentions in the order of their text. `kind` is three times the aspect's number, plus 0 for a
-- complaint, 1 for a mere mention or 2 for praise. `gap` is from the start of the one before.
-- A phrase has a `subject` and a `word` for its opinion. Where one word is both, such as "noisy", the aspect is its subject.
WITH phrases AS (
    SELECT review_id, position, aspect_id, opinion_word AS word,
           first(subject) OVER (PARTITION BY rtrim(subject, 's') ORDER BY uses DESC, subject) AS subject
    FROM (
        SELECT review_id, position, aspect_id, excerpts.opinion AS opinion_word,
               if(contains(excerpts.opinion, cue) OR NOT regexp_matches(cue, '\pL'), '', translate(cue, '"“”', '')) AS subject,
               count(*) OVER (PARTITION BY cue) AS uses
        FROM $excerpts AS excerpts JOIN $sides USING (side_id)
        WHERE is_phrase AND length(excerpts.opinion) <= $longest_word
    )
), numbered AS (SELECT aspect_id, row_number() OVER (ORDER BY aspect) - 1 AS number FROM _internal.aspects)
SELECT place, 3 * number + opinion + 1 AS kind,
       start - lag(start, 1, 0) OVER (PARTITION BY place ORDER BY start, number, position) AS gap, stop - start AS length,
       coalesce(subject, '') AS subject, coalesce(word, '') AS word
FROM $mentions JOIN $held USING (review_id) JOIN numbered USING (aspect_id)
LEFT JOIN phrases USING (review_id, position, aspect_id)
ORDER BY place, start, number, position
