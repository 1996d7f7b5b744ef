-- The `candidates` whose sentences are fit to quote.
FROM $candidates
-- It has three words, or is in a script that puts no spaces between them.
WHERE (sentence LIKE '% % %' OR regexp_matches(sentence, '[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]'))
  AND NOT regexp_matches(sentence, $garbled)
  -- A wrong encoding can also turn a quotation mark or an accent into a letter or two of another script.
  AND NOT (regexp_matches(sentence, '[^\p{Latin}\p{Common}\p{Inherited}]')
           AND length(regexp_replace(sentence, '\P{Latin}', '', 'g')) > length(sentence) / 2)
