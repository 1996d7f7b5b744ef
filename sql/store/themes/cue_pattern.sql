-- A regular expression for the sentences that may hold any of these cues. Its word boundary knows only ASCII.
WITH spelled AS (
    SELECT term_key, '(?:' || string_agg(DISTINCT
        if(regexp_matches(word, '^\w'), '\b', '') || regexp_replace(regexp_escape(word), '\\?''', '.', 'g')
        || if(regexp_matches(word, '\w$'), '\b', ''), '|') || ')' AS words
    FROM $stems JOIN _internal.terms ON key = stem_key 
    JOIN _internal.words ON stem = term AND words.language = terms.language GROUP BY term_key
)
SELECT string_agg(if(first_key = second_key, a.words,
                     a.words || '[^.\n]*' || b.words || '|' || b.words || '[^.\n]*' || a.words), '|')
FROM $cues JOIN spelled AS a ON a.term_key = first_key JOIN spelled AS b ON b.term_key = second_key
