-- What reviewers say: phrases and quotes, from one pass over the text. Variables: most_reviews, phrases, quotes.

CREATE OR REPLACE TEMP TABLE heard AS
SELECT review_id, item_id, date FROM chosen WHERE size > 0
QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY date DESC NULLS LAST, review_id) <= getvariable('most_reviews');

CREATE OR REPLACE TEMP TABLE usual AS
SELECT item_id, number AS aspect, stars AS item_stars
FROM _internal.item_stars(getvariable('since')) JOIN _internal.aspects USING (aspect) SEMI JOIN heard USING (item_id);

CREATE OR REPLACE TEMP TABLE judged AS
SELECT item_id, mentions.*, side_of(stars) AS side,
       greatest(cue_start - opinion_stop, opinion_start - cue_stop) AS distance
FROM _internal.mentions AS mentions JOIN heard USING (review_id)
WHERE side IS NOT NULL AND opinion_stop > opinion_start;

-- The sentences worth reading: about this aspect alone, of a handy length, and with stars near the item's.
CREATE OR REPLACE TEMP TABLE shortlist AS
SELECT unnest(min_by({'review_id': review_id, 'position': position, 'aspect': aspect, 'penalty': penalty,
                      'first': first, 'size': size},
                     (penalty, review_id, position), 4 * getvariable('quotes') + 4), recursive := true)
FROM (
    SELECT item_id, aspect, side, review_id, position, whole.start AS first, whole.stop - whole.start AS size,
           0.5 * abs(stars - least(4.7, greatest(1.6, item_stars))) + greatest(0, 1.2 - abs(stars - 3)) + 1.5 * (1 - weight)
           + abs(ln(size / 80)) + greatest(distance, 0) / 50 AS penalty
    FROM judged JOIN usual USING (item_id, aspect)
    JOIN (FROM _internal.sentences SEMI JOIN heard USING (review_id)) AS whole USING (review_id, position)
    WHERE size BETWEEN 15 AND 220
)
GROUP BY item_id, aspect, side;

CREATE OR REPLACE TEMP TABLE spans AS
SELECT review_id, list(struct_pack(position, aspect, side, stars, distance, cue_start, cue_stop, opinion_start,
                                   opinion_stop, penalty, first, size)) AS spans
FROM judged LEFT JOIN shortlist USING (review_id, position, aspect)
WHERE distance <= 20 OR penalty IS NOT NULL
GROUP BY review_id;

CREATE OR REPLACE TEMP TABLE excerpts AS
SELECT review_id, item_id, date, position, aspect, side, stars, distance, penalty,
       distance = 1 AND opinion_start < cue_start AS opinion_leads,
       lower(substr(document, cue_start + 1, cue_stop - cue_start)) AS cue,
       lower(substr(document, opinion_start + 1, opinion_stop - opinion_start)) AS opinion,
       trim(regexp_replace(substr(document, first + 1, size), '\s+', ' ', 'g')) AS sentence
FROM (
    SELECT review_id, item_id, date, concat_ws(chr(10), title, text) AS document, unnest(spans, recursive := true)
    FROM chosen JOIN spans USING (review_id)
);

-- "Rude staff" and "the staff were rude" are one phrase, and so are its singular and plural.
CREATE OR REPLACE TEMP TABLE counted AS
SELECT item_id, aspect, side, rtrim(cue, 's') AS subject, opinion, count(DISTINCT review_id) AS reviews,
       first(cue ORDER BY NOT opinion_leads, cue) AS cue, bool_or(opinion_leads) AS opinion_leads
FROM excerpts WHERE distance <= 20 GROUP BY item_id, aspect, side, subject, opinion;

CREATE OR REPLACE TEMP TABLE phrases AS
SELECT item_id, aspects.aspect, side, phrase, reviews
FROM (
    SELECT *, CASE WHEN contains(opinion, cue) THEN opinion WHEN contains(cue, opinion) THEN cue
                   WHEN opinion_leads THEN opinion || ' ' || cue ELSE cue || ': ' || opinion END AS phrase
    FROM counted
    QUALIFY row_number() OVER (PARTITION BY item_id, aspect, side ORDER BY reviews DESC, NOT opinion_leads, phrase)
            <= getvariable('phrases')
) AS best JOIN _internal.aspects AS aspects ON aspects.number = best.aspect;

CREATE OR REPLACE TEMP TABLE quotes AS
WITH readable AS (
    SELECT excerpts.*, penalty - 0.3 * ln(coalesce(reviews, 1))
           + 0.7 * regexp_matches(sentence, '^[^\p{Lu}]')::INTEGER + 0.5 * regexp_matches(sentence, '[^.!]$')::INTEGER
           + (sentence = upper(sentence))::INTEGER AS flaws
    FROM (SELECT *, rtrim(cue, 's') AS subject FROM excerpts WHERE sentence LIKE '% % %') AS excerpts
    LEFT JOIN counted USING (item_id, aspect, side, subject, opinion)
    -- The same words are quoted once for an item, whoever wrote them and whatever aspects they touch.
    QUALIFY row_number() OVER (
        PARTITION BY item_id, regexp_replace(lower(sentence), '[^\pL\pN]', '', 'g') ORDER BY flaws, review_id, position, aspect
    ) = 1
), varied AS (
    SELECT *, row_number() OVER (PARTITION BY item_id, aspect, side, opinion ORDER BY flaws, review_id, position)
              + row_number() OVER (PARTITION BY item_id, aspect, review_id ORDER BY flaws, position) AS echoes
    FROM readable
), best AS (
    SELECT *, row_number() OVER (PARTITION BY item_id, aspect, side ORDER BY flaws + echoes, review_id, position) AS turn
    FROM varied QUALIFY turn <= getvariable('quotes')
), balance AS (
    -- The share of praise that is typical: halfway between what the item's stars and its sentences suggest.
    SELECT item_id, aspect, ((any_value(item_stars) - 1) / 4 + avg((side = 'praise')::INTEGER)) / 2 AS praise
    FROM judged JOIN usual USING (item_id, aspect) GROUP BY item_id, aspect
)
-- Praise and faults take turns in proportion to their shares, as parties take seats.
SELECT item_id, aspects.aspect, side,
       row_number() OVER (
           PARTITION BY item_id, best.aspect
           ORDER BY CASE side WHEN 'praise' THEN praise ELSE 1 - praise END / (2 * turn - 1) DESC, side
       ) AS place,
       sentence AS quote, stars, review_id, date::DATE AS date
FROM best JOIN balance USING (item_id, aspect) JOIN _internal.aspects AS aspects ON aspects.number = best.aspect;
