-- A row for each review and theme that it raises, so that counting reviews needs no DISTINCT. `lost` is the stars that the
-- review loses to a complaint: NULL for praise, and where nothing is known of its stars.
-- It follows from other tables by SQL alone, and is filled after any migration.
DROP TABLE _internal.theme_losses;
CREATE TABLE _internal.review_themes (review_id BIGINT, theme_id INTEGER, lost DOUBLE);
