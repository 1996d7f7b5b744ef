-- The `opinions` with their cue and their opinion's words in lower case. `is_phrase` says that the two make a phrase.
WITH spans AS (
    -- One row a review, so that its text is joined with little and read once.
    SELECT row, list(opinions) AS parts FROM $opinions AS opinions GROUP BY row
), near AS (
    -- To find a place in a text takes as long as the text before it, so the few words that matter are cut out first.
    SELECT * EXCLUDE (document), least(cue_start, opinion_start) AS skipped,
           substr(document, skipped + 1, greatest(cue_stop + $phrase_reach, opinion_stop) - skipped) AS words
    FROM (
        SELECT concat_ws(chr(10), title, text) AS document, language, unnest(parts, recursive := true)
        FROM _internal.reviews AS reviews JOIN spans ON spans.row = reviews.rowid
    )
), cut AS (
    SELECT * EXCLUDE (words), lower(substr(words, cue_start - skipped + 1, cue_stop - cue_start)) AS own_cue,
           lower(substr(words, opinion_start - skipped + 1, opinion_stop - opinion_start)) AS opinion,
           CASE WHEN distance BETWEEN 1 AND $phrase_reach
                THEN substr(words, least(cue_stop, opinion_stop) - skipped + 1, distance) END AS gap,
           CASE WHEN cue_start = opinion_start AND cue_stop = opinion_stop
                THEN lower(regexp_extract(substr(words, cue_stop - skipped + 1, $phrase_reach), '^ \pL+')) END AS next_word
    FROM near
), stop_words AS (
    SELECT DISTINCT language, word AS stop_word FROM _internal.words WHERE is_stop
), subjects AS (
    -- In "rude staff", "rude" is both the cue and the opinion. The seed after it is what it speaks of.
    SELECT DISTINCT language, ' ' || subject || plural AS next_word, subject || plural AS subject
    FROM (
        SELECT language, lower(ltrim(seed, '=')) AS subject FROM _internal.seeds
        EXCEPT SELECT language, entry FROM $lexicon
    ),
    (VALUES (''), ('s')) AS endings(plural)
), telling AS (
    -- Stars also follow words that merely go with them, such as "told". Words tell a reader the opinion if they are
    -- an entry of the lexicon with its sign, or else end in an entry, which those before it may turn.
    -- A stop word, such as "unfortunately", says nothing of its neighbour. Only the English lexicon is whole enough
    -- to rule words out.
    SELECT language, opinion, sign, abs(valence) AS strength
    FROM (
        SELECT *, translate(opinion, '-’', ' ''') AS entry
        FROM (SELECT DISTINCT language, opinion, sign FROM cut WHERE opinion <> '')
    )
    LEFT JOIN $lexicon USING (language, entry)
    WHERE coalesce(
            valence * sign > 0,
            language <> 'en' OR split_part(entry, ' ', -1) IN (SELECT entry FROM $lexicon WHERE language = 'en')
        ) AND (language, entry) NOT IN (SELECT (language, stop_word) FROM stop_words)
)
SELECT side_id, row, review_id, position, sign, weight, stars, review_stars, length,
       coalesce(subject, own_cue) AS cue, opinion, strength,
       telling.sign IS NOT NULL AND CASE
           -- In "far from impressed", the opinion has taken the words of a cue that names nothing by itself.
           WHEN distance = 0 THEN stop_word IS NULL OR own_cue = opinion
           -- In "clean and comfortable" or "nice, quiet" neither word is about the other.
           ELSE coalesce(NOT regexp_matches(gap, ' and |[,&]'), false)
       END AS is_phrase,
       hash(rtrim(cue, 's')) AS cue_key,
       hash(rtrim(cue, 's'), opinion) AS phrase_key  -- "rude staff" and "the staff were rude" are one phrase
FROM cut LEFT JOIN subjects USING (language, next_word) LEFT JOIN telling USING (language, opinion, sign)
LEFT JOIN stop_words ON stop_words.language = cut.language AND stop_word = split_part(own_cue, ' ', -1)
