-- The tables. Everything public is a view or macro over them, in public.sql, ranking.sql and models.sql.
CREATE SCHEMA _internal;

CREATE TABLE _internal.settings (name VARCHAR, value VARCHAR);  -- JSON values; `format` is the format version

CREATE TABLE _internal.sources (source VARCHAR, memory VARCHAR);  -- JSON: its columns, scales and kind of ids

CREATE TABLE _internal.items (item_id VARCHAR, name VARCHAR, from_column BOOLEAN);

CREATE TABLE _internal.reviews (
    arrival BIGINT,  -- rises with each stored row, so that shards are ranges; no result depends on it
    review_id BIGINT,
    source VARCHAR,
    source_id VARCHAR,
    id_identifies BOOLEAN,
    item_id VARCHAR,
    author VARCHAR,
    date TIMESTAMP,
    edited TIMESTAMP,
    title VARCHAR,
    text VARCHAR,
    pros_start INTEGER,  -- the text is the main text, the pros and the cons, in this order; offsets count from 0
    cons_start INTEGER,
    rating DOUBLE,
    stars DOUBLE,
    -- Lists, joined by chr(31): DuckDB 1.0 can't read a block of a list column in which all are empty.
    rated_aspects VARCHAR,
    rated_ratings VARCHAR,
    rated_stars VARCHAR,
    extra_names VARCHAR,
    extra_values VARCHAR,
    size INTEGER,  -- bytes of title and text
    text_key BIGINT
);

-- Hashes by which a review is known, in the order they came: of its ids (with their source), its content and each
-- version that it has had. A review that is here and not in reviews was removed, and is held out.
CREATE TABLE _internal.identities (key BIGINT, review_id BIGINT, source VARCHAR);

-- Hashes of removed items and authors, which later exports don't bring back.
CREATE TABLE _internal.removed (key BIGINT);

CREATE TABLE _internal.aspects (number UTINYINT, aspect VARCHAR);

CREATE TABLE _internal.seeds (aspect VARCHAR, seed VARCHAR, term VARCHAR, borrowed BOOLEAN);

CREATE TABLE _internal.rating_names (name VARCHAR, aspect VARCHAR);  -- aspect is NULL where it is none of ours

-- Here and in mentions, offsets count from 0 in the review's document: its title, a line end and its text.
CREATE TABLE _internal.sentences (review_id BIGINT, position INTEGER, start INTEGER, stop INTEGER);

-- Counts in words, term_counts and links are added to by appending rows: sum them.
CREATE TABLE _internal.words (word VARCHAR, stem VARCHAR, is_stop BOOLEAN, count BIGINT);

-- The graph's nodes: stems, and seeds that are phrases or exact spellings.
CREATE TABLE _internal.terms (term_id INTEGER, key BIGINT, term VARCHAR);

-- `sentences` hold the term; in `matches` of them no longer phrase covers it.
CREATE TABLE _internal.term_counts (term_id INTEGER, sentences BIGINT, matches BIGINT);

-- The first term is the one with the lower key.
CREATE TABLE _internal.links (first_id INTEGER, second_id INTEGER, count INTEGER);

-- The aspect after the last stands for none.
CREATE TABLE _internal.term_weights (term_id INTEGER, aspect UTINYINT, weight DOUBLE);

CREATE TABLE _internal.mentions (
    review_id BIGINT,
    position INTEGER,
    aspect UTINYINT,
    weight DOUBLE,
    stars DOUBLE,
    start INTEGER,  -- the part of the sentence that is nearest to this aspect
    stop INTEGER,
    cue_start INTEGER,  -- the word or phrase that speaks most for the aspect
    cue_stop INTEGER,
    opinion_start INTEGER,  -- the one that speaks most for the stars; empty if none does
    opinion_stop INTEGER
);

-- A row for every review, rating-only ones too, and every aspect.
CREATE TABLE _internal.estimates (
    review_id BIGINT,
    aspect UTINYINT,
    weight DOUBLE,
    given DOUBLE,
    estimated DOUBLE,
    informed BOOLEAN,  -- the review has stars, a rating or an opinion that we can read
    expected FLOAT,  -- mean and variance of its stars, from this review alone
    variance FLOAT,
    lean FLOAT,  -- what it adds to its item's estimate beyond that
    bias FLOAT  -- the error that more reviews like it would not average away
);

-- Sums of `_internal.review_totals` over all time, kept so that a ranking needn't add them up.
CREATE TABLE _internal.item_totals (
    item_id VARCHAR,
    aspect UTINYINT,
    reviews BIGINT,
    mentions BIGINT,
    ratings BIGINT,
    stars DOUBLE,
    squares DOUBLE,
    lean DOUBLE,
    surprise DOUBLE,
    bias DOUBLE
);

-- Fitted models, as plain little-endian arrays.
CREATE TABLE _internal.arrays (model VARCHAR, name VARCHAR, dtype VARCHAR, shape BIGINT[], data BLOB);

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
