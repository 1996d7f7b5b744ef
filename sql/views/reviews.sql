-- The public tables. Keep to what DuckDB 1.0 can run: any client may open the store.

CREATE OR REPLACE VIEW items AS SELECT item_id, name FROM _internal.items;
COMMENT ON VIEW items IS 'What is reviewed. item_id is as in the file; name is the item_id where the file has no other.';

CREATE OR REPLACE MACRO _internal.unpacked(joined) AS string_split(joined, chr(31));

CREATE OR REPLACE VIEW reviews AS
SELECT review_id, source, source_id, item_id, author, date, title, text, rating, stars,
       CASE WHEN extra_names IS NOT NULL THEN map(_internal.unpacked(extra_names), _internal.unpacked(extra_values)) END
           AS extra,
       language
FROM _internal.reviews;
COMMENT ON VIEW reviews IS 'One row a review. rating is as given, stars the same on 1 to 5, extra the segments and --keep columns, language a code such as en.';

CREATE OR REPLACE VIEW _internal.ratings AS
SELECT review_id, arrival, unnest(_internal.unpacked(rated_aspects)) AS name,
       unnest(_internal.unpacked(rated_ratings))::DOUBLE AS rating, unnest(_internal.unpacked(rated_stars))::DOUBLE AS stars
FROM _internal.reviews;

CREATE OR REPLACE VIEW aspect_ratings AS
SELECT review_id, coalesce(aspect, name) AS aspect, rating, stars, name
FROM _internal.ratings LEFT JOIN _internal.rating_names USING (name);
COMMENT ON VIEW aspect_ratings IS
'Ratings that reviewers gave for aspects. name is what the file calls it; aspect is ours where it matches one.';

CREATE OR REPLACE VIEW aspects AS SELECT aspect, origin FROM _internal.aspects;
COMMENT ON VIEW aspects IS 'The aspects that reviews are weighed on. Their origin is preset, file or discovered.';

CREATE OR REPLACE VIEW seeds AS SELECT aspect, seed, language FROM _internal.seeds WHERE NOT borrowed;
COMMENT ON VIEW seeds IS 'The words and phrases that stand for each aspect, from the preset or the aspect file.';

CREATE OR REPLACE VIEW carried_seeds AS SELECT language, aspect, seed, source FROM _internal.seeds WHERE source IS NOT NULL;
COMMENT ON VIEW carried_seeds IS 'The seeds that the encoder found in another language, each with the seed that it came from.';

CREATE OR REPLACE VIEW carried_valences AS SELECT language, phrase, valence FROM _internal.valences;
COMMENT ON VIEW carried_valences IS 'The opinion words that the encoder found in another language, from about -3 to 3.';

CREATE OR REPLACE VIEW sentences AS
SELECT review_id, position, substr(CASE WHEN in_title THEN title ELSE text END, start + 1, stop - start) AS text,
       in_title, start, stop
FROM (
    SELECT review_id, position, title, text, start < shift AS in_title,
           CASE WHEN start < shift THEN start ELSE start - shift END AS start,
           CASE WHEN start < shift THEN stop ELSE stop - shift END AS stop
    FROM _internal.sentences
    JOIN (SELECT review_id, title, text, coalesce(length(title) + 1, 0) AS shift FROM _internal.reviews) USING (review_id)
);
COMMENT ON VIEW sentences IS
'Each review''s sentences from position 0, the title''s first. start and stop count characters from 0 in its title or text.';

CREATE OR REPLACE VIEW words AS
SELECT word, stem, sum(count)::BIGINT AS count, language FROM _internal.words GROUP BY word, stem, language;
COMMENT ON VIEW words IS 'Each spelling seen in each language, in lower case, with its stem and how often it occurs.';

CREATE OR REPLACE VIEW _internal.stems AS
SELECT term_id, term AS stem, language FROM _internal.terms WHERE NOT (contains(term, ' ') OR starts_with(term, '='));

CREATE OR REPLACE VIEW cooccurrence AS
SELECT least(a.stem, b.stem) AS word_a, greatest(a.stem, b.stem) AS word_b, count, a.language
FROM (SELECT first_id, second_id, sum(count)::BIGINT AS count FROM _internal.links GROUP BY first_id, second_id)
JOIN _internal.stems AS a ON a.term_id = first_id
JOIN _internal.stems AS b ON b.term_id = second_id;
COMMENT ON VIEW cooccurrence IS 'The word graph: how many sentences hold both stems. Each pair once, word_a < word_b.';

-- How to write each term for people: a stem's commonest spelling, or a phrase as its seed has it.
CREATE OR REPLACE VIEW _internal.term_words AS
SELECT term_id, term, coalesce(spelled.word, seeded.word, term) AS word, language
FROM _internal.terms
LEFT JOIN (
    SELECT language, stem AS term, first(word ORDER BY is_stop, count DESC, word) AS word
    FROM (SELECT language, word, stem, is_stop, sum(count) AS count FROM _internal.words GROUP BY ALL) GROUP BY 1, 2
) AS spelled USING (language, term)
LEFT JOIN (SELECT language, term, min(ltrim(seed, '=')) AS word FROM _internal.seeds GROUP BY 1, 2) AS seeded
    USING (language, term);

CREATE OR REPLACE VIEW _internal.term_sentences AS
SELECT term_id, sum(sentences)::BIGINT AS sentences FROM _internal.term_counts GROUP BY term_id;

-- The aspect on which each term weighs most, and its weight on that.
CREATE OR REPLACE VIEW _internal.leading_aspects AS
SELECT term_id, first(aspect ORDER BY weight DESC, aspect) AS aspect, max(weight) AS weight
FROM _internal.term_weights JOIN _internal.aspects USING (aspect_id) GROUP BY term_id;

-- A link's strength is the cosine of two terms' sets of sentences. Each set gets a pseudo-count, set by judgement, so
-- that two rare words that meet once don't seem inseparable.
CREATE OR REPLACE MACRO _internal.link_pseudo_count() AS 10;
CREATE OR REPLACE MACRO _internal.link_strength(together, sentences_a, sentences_b) AS
round(together / sqrt((sentences_a + _internal.link_pseudo_count()) * (sentences_b + _internal.link_pseudo_count())), 6);

CREATE OR REPLACE VIEW word_aspects AS
SELECT term AS stem, word, aspect, weight, language
FROM _internal.term_weights
JOIN _internal.aspects USING (aspect_id)
JOIN _internal.term_words USING (term_id);
COMMENT ON VIEW word_aspects IS
'How much each stem or seed phrase is about each aspect; no row for 0. What its weights leave of 1 is about no aspect.';

CREATE OR REPLACE VIEW sentence_aspects AS
SELECT review_id, position, aspect, weight, stars,
       CASE opinion WHEN 1 THEN 'praise' WHEN -1 THEN 'complaint' END AS opinion
FROM _internal.mentions JOIN _internal.aspects USING (aspect_id);
COMMENT ON VIEW sentence_aspects IS
'What each sentence is about, and the stars that its words give each aspect. opinion is praise, complaint, or NULL for a mere mention. No row where it is about none.';

CREATE OR REPLACE VIEW themes AS
SELECT theme_id, name, aspect, CASE opinion WHEN 1 THEN 'praise' ELSE 'complaint' END AS opinion
FROM _internal.themes LEFT JOIN _internal.aspects USING (aspect_id);
COMMENT ON VIEW themes IS
'Specific matters that reviews raise. opinion is praise or complaint, and aspect is NULL where none fits. theme_id outlives refits.';

CREATE OR REPLACE VIEW sentence_themes AS SELECT review_id, position, theme_id FROM _internal.theme_sentences;
COMMENT ON VIEW sentence_themes IS 'The themes that each sentence raises. No row where it raises none.';

CREATE OR REPLACE VIEW review_aspects AS
SELECT review_id, aspect, weight, coalesce(given, estimated) AS stars, estimated AS estimated_stars,
       coalesce(round(given), whole)::INTEGER AS whole_stars
FROM _internal.estimates JOIN _internal.aspects USING (aspect_id)
WHERE review_id NOT IN (SELECT review_id FROM _internal.reviews WHERE size = 0);
COMMENT ON VIEW review_aspects IS
'Every review with text, by every aspect. weight 0 is not mentioned. stars is the reviewer''s own rating where there is one, else estimated_stars, the expected value, which is out of fold. whole_stars is that own rating rounded, else the whole stars with the least expected distance from it.';

CREATE OR REPLACE VIEW labels AS
SELECT review_id, position, text, coalesce(aspect, 'none') AS aspect,
       CASE opinion WHEN 1 THEN 'praise' WHEN -1 THEN 'complaint' WHEN 0 THEN 'neutral' END AS opinion
FROM _internal.labels;
COMMENT ON VIEW labels IS
'What the label command was given. review_id and position are NULL for a label by text, and opinion where it was left to the model.';
