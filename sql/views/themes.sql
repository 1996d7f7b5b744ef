-- Each theme's reach, stars lost and share over time. Keep to what DuckDB 1.0 can run, and use no WITH clause:
-- DuckDB 1.4 can't read one that a later version stored.

-- Both set by judgement. Up to these stars, a reviewer's own rating of an aspect shares in the cost.
CREATE OR REPLACE MACRO _internal.poor_rating() AS 2.4;
-- The stars below 3 that a complaint counts for, however politely it is put.
CREATE OR REPLACE MACRO _internal.least_severity() AS 0.5;

-- What shares in the stars that a review withholds: its complaints, and with no place, its poor ratings. `severity` is
-- how far below 3 stars each puts its aspect.
CREATE OR REPLACE VIEW _internal.faults AS
SELECT review_id, aspect_id, position, start, stop, weight * greatest(3 - stars, _internal.least_severity()) AS severity
FROM _internal.mentions WHERE opinion = -1
UNION ALL
SELECT review_id, aspect_id, NULL, NULL, NULL, 3 - given FROM _internal.estimates WHERE given <= _internal.poor_rating();

-- The stars that each review withholds: 5 less its own, or less its estimate. No row where nothing is known of it.
CREATE OR REPLACE VIEW _internal.withheld AS
SELECT review_id, 5 - stars AS withheld FROM _internal.reviews WHERE stars IS NOT NULL
UNION ALL
SELECT review_id, 5 - avg(stars) FROM _internal.review_totals
WHERE reviews = 1 AND review_id IN (SELECT review_id FROM _internal.reviews WHERE stars IS NULL) GROUP BY review_id;

-- The selected reviews with the `part` that they count for: their item or their group's value, or '' if `pooled`.
CREATE OR REPLACE MACRO _internal.parts(
    item := NULL, since := NULL, until := NULL, star_range := NULL, segment := NULL, group_by := NULL,
    pooled := false, arrived_after := NULL
) AS TABLE
SELECT row, review_id, CASE WHEN pooled THEN '' ELSE item_id END AS part, date, stars, is_read
FROM _internal.selected(
    item := item, since := since, until := until, star_range := star_range, segment := segment, group_by := group_by
) ANTI JOIN (SELECT review_id FROM _internal.reviews WHERE arrival <= arrived_after) USING (review_id);

CREATE OR REPLACE MACRO _internal.theme_reach(
    item := NULL, since := NULL, until := NULL, star_range := NULL, segment := NULL, group_by := NULL,
    pooled := false, arrived_after := NULL
) AS TABLE
SELECT part, theme_id, opinion, reviews, texts, round(reviews / texts, 6) AS share, round(mean_stars, 6) AS mean_stars
FROM (
    SELECT part, theme_id, opinion, count(*) AS reviews, avg(stars) AS mean_stars
    FROM _internal.review_themes JOIN _internal.themes USING (theme_id) JOIN _internal.parts(
        item := item, since := since, until := until, star_range := star_range, segment := segment,
        group_by := group_by, pooled := pooled, arrived_after := arrived_after
    ) USING (review_id) GROUP BY part, theme_id, opinion
) JOIN (
    SELECT part, count(*) AS texts FROM _internal.parts(
        item := item, since := since, until := until, star_range := star_range, segment := segment,
        group_by := group_by, pooled := pooled, arrived_after := arrived_after
    ) WHERE is_read GROUP BY part
) USING (part);

CREATE OR REPLACE MACRO selected_themes(
    item := NULL, since := NULL, until := NULL, star_range := NULL, segment := NULL, group_by := NULL, pooled := false
) AS TABLE
SELECT CASE WHEN NOT pooled THEN part END AS item_id, theme_id, name, aspect, themes.opinion, reviews, texts, share, mean_stars
FROM _internal.theme_reach(
    item := item, since := since, until := until, star_range := star_range, segment := segment, group_by := group_by,
    pooled := pooled
) JOIN themes USING (theme_id)
WHERE _internal.keys_are_known(segment, group_by);
COMMENT ON MACRO TABLE selected_themes IS
'Each item''s themes in a selection, as for selected_reviews: the reviews that raise each, their share of the texts, which are the reviews with text, and their mean stars. With pooled := true, all items count as one.';

-- The mean of the reviews' lost stars. Most lose none, so its 90% interval is taken on the log scale. One more review,
-- which loses as much as the usual one, keeps a few that agree from seeming sure. Rounding hides the order of sums.
CREATE OR REPLACE MACRO _internal.stars_lost(
    item := NULL, since := NULL, until := NULL, star_range := NULL, segment := NULL, group_by := NULL,
    pooled := false, arrived_after := NULL
) AS TABLE
SELECT part, theme_id, lost, round(cost, 6) AS cost, round(cost / factor, 6) AS cost_low,
       round(least(cost * factor, 4), 6) AS cost_high
FROM (
    SELECT part, theme_id, lost, lost / rated AS cost,
           exp(_internal.z_90() * sqrt(greatest(squares - lost * lost / rated, 0) + pow(lost / raising, 2)) / lost) AS factor
    FROM (
        SELECT part, theme_id, count(*) AS raising, round(sum(lost), 8) AS lost, round(sum(lost * lost), 8) AS squares
        FROM _internal.review_themes JOIN _internal.themes USING (theme_id) JOIN _internal.parts(
            item := item, since := since, until := until, star_range := star_range, segment := segment,
            group_by := group_by, pooled := pooled, arrived_after := arrived_after
        ) USING (review_id) WHERE opinion = -1 GROUP BY part, theme_id
    ) JOIN (
        SELECT part, count(*) AS rated FROM _internal.withheld JOIN _internal.parts(
            item := item, since := since, until := until, star_range := star_range, segment := segment,
            group_by := group_by, pooled := pooled, arrived_after := arrived_after
        ) USING (review_id) GROUP BY part
    ) USING (part)
    WHERE lost > 0
);

CREATE OR REPLACE MACRO theme_costs(
    item := NULL, since := NULL, until := NULL, star_range := NULL, segment := NULL, group_by := NULL, pooled := false
) AS TABLE
SELECT CASE WHEN NOT pooled THEN part END AS item_id, theme_id, name, aspect, cost, cost_low, cost_high
FROM _internal.stars_lost(
    item := item, since := since, until := until, star_range := star_range, segment := segment, group_by := group_by,
    pooled := pooled
) JOIN themes USING (theme_id)
WHERE _internal.keys_are_known(segment, group_by);
COMMENT ON MACRO TABLE theme_costs IS
'The stars that each item''s mean rating loses to each complaint theme, with a 90% interval. No row where it loses none. The arguments are those of selected_themes.';

CREATE OR REPLACE MACRO _internal.periods(unit, item, since, until, star_range, segment, group_by, pooled) AS TABLE
SELECT review_id, part, date_trunc(unit, date)::DATE AS period
FROM _internal.parts(
    item := item, since := since, until := until, star_range := star_range, segment := segment, group_by := group_by,
    pooled := pooled
) WHERE is_read AND date IS NOT NULL;

-- A period in which nobody raises a theme has its row too, or a chart would draw a line across it.
CREATE OR REPLACE MACRO theme_trends(
    unit := 'month',
    item := NULL, since := NULL, until := NULL, star_range := NULL, segment := NULL, group_by := NULL, pooled := false
) AS TABLE
SELECT CASE WHEN NOT pooled THEN part END AS item_id, theme_id, name, aspect, opinion, period,
       coalesce(raising, 0) AS reviews, texts, round(coalesce(raising, 0) / texts, 6) AS share
FROM (
    SELECT DISTINCT part, theme_id FROM _internal.review_themes
    JOIN _internal.periods(unit, item, since, until, star_range, segment, group_by, pooled) USING (review_id)
) JOIN (
    SELECT part, period, count(*) AS texts
    FROM _internal.periods(unit, item, since, until, star_range, segment, group_by, pooled) GROUP BY part, period
) USING (part) LEFT JOIN (
    SELECT part, theme_id, period, count(*) AS raising FROM _internal.review_themes
    JOIN _internal.periods(unit, item, since, until, star_range, segment, group_by, pooled) USING (review_id)
    GROUP BY part, theme_id, period
) USING (part, theme_id, period) JOIN themes USING (theme_id)
WHERE _internal.keys_are_known(segment, group_by);
COMMENT ON MACRO TABLE theme_trends IS
'Each theme''s share of an item''s dated reviews with text, by day, week, month, quarter or year. period is the first day. The other arguments are those of selected_themes.';
