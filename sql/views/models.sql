-- The public tables of topic models and rankers. Keep to what DuckDB 1.0 can run.

CREATE OR REPLACE VIEW models AS SELECT name AS model, kind, settings, fitted_at, reviews FROM _internal.models;
COMMENT ON VIEW models IS
'Topic models and rankers: their settings as JSON, when they were last fitted (UTC), and on how many reviews.';

CREATE OR REPLACE VIEW sentence_topics AS
SELECT model, review_id, position, topic::INTEGER AS topic, tokens / total AS share
FROM (
    SELECT model, review_id, position, unnest(range(len(tokens))) AS topic, unnest(tokens) AS tokens,
           list_aggregate(tokens, 'sum')::DOUBLE AS total
    FROM _internal.sentence_topics
)
WHERE tokens > 0;
COMMENT ON VIEW sentence_topics IS
'The share of a sentence''s words on each topic, numbered from 0. No row for a share of 0, or for a sentence of stop words.';

CREATE OR REPLACE VIEW _internal.topic_terms AS
SELECT model, topic::INTEGER AS topic, term_id, tokens,
       (tokens + prior) / sum(tokens + prior) OVER (PARTITION BY model, topic) AS probability
FROM (
    SELECT model, term_id, prior, unnest(range(len(tokens))) AS topic, unnest(tokens) AS tokens
    FROM _internal.topic_words JOIN _internal.terms USING (key)
);

-- A spelling that is a seed by itself, '=helpful', is a term of its own here, so its stem goes by another spelling.
CREATE OR REPLACE VIEW _internal.topic_labels AS
SELECT term_id, term, coalesce(other.word, usual.word) AS word
FROM _internal.term_words AS usual LEFT JOIN (
    SELECT language, stem, first(word ORDER BY count DESC, word) AS word
    FROM (
        FROM words
        WHERE stem IN (SELECT stem FROM _internal.words WHERE '=' || word IN (SELECT term FROM _internal.seeds))
    )
    WHERE '=' || word NOT IN (SELECT term FROM _internal.seeds) GROUP BY language, stem
) AS other ON stem = term AND other.language = usual.language;

CREATE OR REPLACE VIEW topic_words AS
SELECT model, topic, word, probability, term AS stem FROM _internal.topic_terms JOIN _internal.topic_labels USING (term_id);
COMMENT ON VIEW topic_words IS
'Each topic''s probability of each stem or seed phrase that the model was fitted on; word is its commonest spelling.';

-- One review in ten, by its content. The division keeps the choice apart from the default estimator's folds.
CREATE OR REPLACE MACRO _internal.held_out(review_id) AS review_id // $FOLDS % 10 = 0;

CREATE OR REPLACE VIEW predicted_ratings AS
SELECT model, review_id, aspect, stars::INTEGER AS stars, active_features,
       _internal.held_out(review_id) AS held_out
FROM _internal.predictions JOIN _internal.aspects USING (aspect_id);
COMMENT ON VIEW predicted_ratings IS
'Each ranker''s whole stars, from the text alone. Few active_features mean thin evidence. No ranker trains on held_out reviews.';

-- What rankers learn from and are judged on: reviewers' aspect ratings in whole stars, where there is text.
CREATE OR REPLACE VIEW _internal.whole_ratings AS
SELECT review_id, aspect_id, round(given)::INTEGER AS stars, whole::INTEGER AS estimated,
       round(reviews.stars)::INTEGER AS overall, _internal.held_out(review_id) AS held_out
FROM _internal.estimates JOIN _internal.reviews AS reviews USING (review_id)
WHERE given IS NOT NULL AND is_read;

CREATE OR REPLACE VIEW ranking_errors AS
WITH tested AS (FROM _internal.whole_ratings WHERE held_out),
commonest AS (
    SELECT aspect_id, first(stars ORDER BY ratings DESC, stars DESC) AS guess
    FROM (SELECT aspect_id, stars, count(*) AS ratings FROM _internal.whole_ratings WHERE NOT held_out GROUP BY aspect_id, stars)
    GROUP BY aspect_id
),
errors AS (
    SELECT model, review_id, aspect_id, predictions.stars::INTEGER - tested.stars AS error, active_features
    FROM tested JOIN _internal.predictions AS predictions USING (review_id, aspect_id)
    UNION ALL SELECT 'default', review_id, aspect_id, estimated - stars, NULL FROM tested
    UNION ALL SELECT 'copy-overall', review_id, aspect_id, overall - stars, NULL FROM tested
    UNION ALL SELECT 'commonest', review_id, aspect_id, guess - stars, NULL FROM tested JOIN commonest USING (aspect_id)
)
SELECT model, review_id, aspect, error, active_features
FROM errors JOIN _internal.aspects USING (aspect_id)
WHERE error IS NOT NULL;
COMMENT ON VIEW ranking_errors IS
'Predicted minus given whole stars on held-out reviews, for each ranker, the default estimator and two baselines.';
