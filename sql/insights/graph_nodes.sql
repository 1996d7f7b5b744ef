-- So many `words`. The aspects take turns to pick their most telling one: common, and much more about them than about
-- the others. The formula for that was set by judgement, from reading output.
SELECT term_id, word, term AS stem, aspect, round(weight, 6) AS weight, sentences,
       (language, term) IN (SELECT (language, term) FROM _internal.seeds) AS seed
FROM _internal.leading_aspects JOIN _internal.term_sentences USING (term_id) JOIN _internal.term_words USING (term_id)
QUALIFY row_number() OVER (PARTITION BY word ORDER BY sentences DESC, term) = 1
ORDER BY row_number() OVER (PARTITION BY aspect ORDER BY round(weight * weight * sqrt(sentences), 6) DESC, term), aspect
LIMIT $words
