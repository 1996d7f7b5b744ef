-- These views and macros worked out on each query what the table below keeps.
DROP MACRO TABLE IF EXISTS _internal.theme_losses;
DROP MACRO TABLE IF EXISTS _internal.theme_claims;
DROP MACRO TABLE IF EXISTS _internal.rated_complaints;
DROP VIEW IF EXISTS _internal.complaints;
DROP VIEW IF EXISTS _internal.poor_ratings;

-- A row for each review and complaint theme that it raises, with the stars that it loses to the theme. Those are NULL
-- where nothing is known of its stars. It follows from other tables by SQL alone, and is filled after any migration.
CREATE TABLE _internal.theme_losses (review_id BIGINT, theme_id INTEGER, lost DOUBLE);
