-- The language that a review is analysed in; NULL if it has no text. It changes only at the start of a refit, since a
-- review's counts are taken out by reading it again.
ALTER TABLE _internal.reviews ADD language VARCHAR;
-- The language that its own text surely has; '' if that leaves a doubt, and NULL until the detector has seen it.
ALTER TABLE _internal.reviews ADD sure_language VARCHAR;

-- Until the next refit, reviews keep the language that they were analysed in.
UPDATE _internal.reviews SET language = (
    SELECT regexp_extract(value, '"language": "([^"]+)"', 1) FROM _internal.settings WHERE name = 'aspects'
) WHERE size > 0;

-- English was the default, so only another language is known to be the user's choice.
INSERT INTO _internal.settings
SELECT 'given_language', regexp_extract(value, '"language": ("[^"]+")', 1) AS given
FROM _internal.settings WHERE name = 'aspects' AND given <> '"en"';
