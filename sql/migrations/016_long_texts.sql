-- One string of 4,096 bytes or more keeps DuckDB from compressing its whole row group, and gives each block of strings
-- a second, nearly empty one. So such texts get a column of their own, and `text` is whichever of the two is filled.
-- They part at 4,000 bytes, since DuckDB 1.0 garbles a compressed string that is just under the limit.
CREATE TABLE _internal.new_reviews (
    arrival BIGINT,  -- rises with each stored row, so that shards are ranges; no result depends on it
    review_id BIGINT,
    source VARCHAR,
    source_id VARCHAR,
    item_id VARCHAR,
    author VARCHAR,
    date TIMESTAMP,
    edited TIMESTAMP,
    title VARCHAR,
    short_text VARCHAR USING COMPRESSION fsst,
    long_text VARCHAR,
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
    text_key BIGINT,
    language VARCHAR,
    sure_language VARCHAR,
    is_read BOOLEAN DEFAULT true,
    text VARCHAR GENERATED ALWAYS AS (coalesce(short_text, long_text)) VIRTUAL
);

INSERT INTO _internal.new_reviews BY NAME
SELECT * EXCLUDE (id_identifies, text),
       if(strlen(text) < 4000, text, NULL) AS short_text, if(strlen(text) < 4000, NULL, text) AS long_text
FROM _internal.reviews;

DROP TABLE _internal.reviews;
ALTER TABLE _internal.new_reviews RENAME TO reviews;
