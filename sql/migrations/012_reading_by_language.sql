-- False for a review with no text, or in a language that had no seeds when it was analysed.
ALTER TABLE _internal.reviews ADD COLUMN is_read BOOLEAN DEFAULT true;
UPDATE _internal.reviews SET is_read = false WHERE size = 0;

-- The word graph has a part for each language, and no links between them.
ALTER TABLE _internal.words ADD COLUMN language VARCHAR;
ALTER TABLE _internal.terms ADD COLUMN language VARCHAR;
ALTER TABLE _internal.seeds ADD COLUMN language VARCHAR;
UPDATE _internal.words SET language = (SELECT value ->> 'language' FROM _internal.settings WHERE name = 'aspects');
UPDATE _internal.terms SET language = (SELECT value ->> 'language' FROM _internal.settings WHERE name = 'aspects');
UPDATE _internal.seeds SET language = (SELECT value ->> 'language' FROM _internal.settings WHERE name = 'aspects');

-- What the encoder carried over: seeds, which name the seed that they came from, and opinion words.
ALTER TABLE _internal.seeds ADD COLUMN source VARCHAR;
CREATE TABLE _internal.valences (language VARCHAR, phrase VARCHAR, valence DOUBLE);
