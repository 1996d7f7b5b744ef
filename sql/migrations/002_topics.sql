-- Topic models and rankers. Their public views are in models.sql.

-- A ranker's weights are in `arrays`, under 'ranker ' and its name.
CREATE TABLE _internal.models (
    kind VARCHAR,  -- 'topics' or 'ranker'
    name VARCHAR,
    settings VARCHAR,  -- JSON: all that a refit needs
    fitted_at TIMESTAMP,
    reviews BIGINT  -- that it was fitted on; 0 while the store has nothing to fit it on
);

-- `total` is the topic's tokens plus the prior of every word: what a word's count is divided by.
CREATE TABLE _internal.topics (model VARCHAR, topic INTEGER, aspect VARCHAR, tokens DOUBLE, total DOUBLE);

-- A term's tokens by topic, averaged over the samples, and the prior that each topic adds to them.
CREATE TABLE _internal.topic_words (model VARCHAR, key BIGINT, tokens FLOAT[], prior DOUBLE);

-- A sentence's tokens by topic, summed over the samples. Rows are in order of arrival, so that a shard's are a range.
CREATE TABLE _internal.sentence_topics (
    model VARCHAR,
    arrival BIGINT,
    review_id BIGINT,
    position INTEGER,
    tokens INTEGER[]
);

CREATE TABLE _internal.predictions (
    model VARCHAR,
    review_id BIGINT,
    aspect UTINYINT,
    stars UTINYINT,
    active_features INTEGER
);
