-- Which reviews are meant. `store/selection.py` writes its conditions with these macros too.
-- Keep to what DuckDB 1.0 can run, and use no WITH clause: DuckDB 1.4 can't read one that a later version stored.

-- One value or a list of them, as a list of text.
CREATE OR REPLACE MACRO _internal.listed(given) AS
CASE WHEN typeof(given) LIKE '%[]' THEN TRY_CAST(given AS VARCHAR[]) ELSE [given::VARCHAR] END;

-- A year, a month or a day stands for all of it.
CREATE OR REPLACE MACRO _internal.first_moment(period) AS
(period::VARCHAR || CASE length(period::VARCHAR) WHEN 4 THEN '-01-01' WHEN 7 THEN '-01' ELSE '' END)::TIMESTAMP;
CREATE OR REPLACE MACRO _internal.last_moment(period) AS
_internal.first_moment(period) + CASE length(period::VARCHAR)
    WHEN 4 THEN INTERVAL 1 YEAR WHEN 7 THEN INTERVAL 1 MONTH WHEN 10 THEN INTERVAL 1 DAY ELSE INTERVAL 1 MICROSECOND
END - INTERVAL 1 MICROSECOND;

-- The range may be 1, '1-2' or [1, 2]. Stars are rounded, so that 1-2, 3 and 4-5 leave no gap on any scale.
CREATE OR REPLACE MACRO _internal.has_stars(given, star_range) AS
round(given) BETWEEN list_min(regexp_extract_all(star_range::VARCHAR, '\d+')::INTEGER[])
                 AND list_max(regexp_extract_all(star_range::VARCHAR, '\d+')::INTEGER[]);

CREATE OR REPLACE MACRO _internal.extra_value(packed_names, packed_values, segment_key) AS
_internal.unpacked(packed_values)[list_position(_internal.unpacked(lower(packed_names)), lower(segment_key::VARCHAR))];

-- The key `language` is always the review's own, also where --keep has put a column of that name in `extra`.
CREATE OR REPLACE MACRO _internal.segment_value(packed_names, packed_values, its_language, segment_key) AS
CASE WHEN lower(segment_key::VARCHAR) = 'language' THEN its_language
     ELSE _internal.extra_value(packed_names, packed_values, segment_key) END;

-- `wanted` maps each segment to a value or to a list of them. '' stands for no value.
CREATE OR REPLACE MACRO _internal.in_segments(packed_names, packed_values, its_language, wanted) AS
NOT list_contains([
    contains(chr(31) || lower(list_aggregate(_internal.listed(entry['value']), 'string_agg', chr(31))) || chr(31),
             chr(31) || lower(coalesce(
                 _internal.segment_value(packed_names, packed_values, its_language, entry['key']), '')) || chr(31))
    FOR entry IN map_entries(wanted)
], false);

-- Names that differ only in letter case are one.
CREATE OR REPLACE VIEW _internal.segment_keys AS
SELECT min(key) AS key
FROM (SELECT unnest(_internal.unpacked(extra_names)) AS key FROM (SELECT DISTINCT extra_names FROM _internal.reviews))
GROUP BY lower(key);

-- So are values, which go by their commonest spelling.
CREATE OR REPLACE VIEW segments AS
SELECT min(min(key)) OVER (PARTITION BY lower(key)) AS key, first(value ORDER BY spelled DESC, value) AS value,
       sum(spelled)::BIGINT AS reviews
FROM (
    SELECT min(key) AS key, value, sum(alike) AS spelled
    FROM (
        SELECT unnest(_internal.unpacked(extra_names)) AS key, unnest(_internal.unpacked(extra_values)) AS value, alike
        FROM (SELECT extra_names, extra_values, count(*) AS alike FROM _internal.reviews GROUP BY ALL)
    ) AS pairs WHERE lower(pairs.key) <> 'language' GROUP BY lower(pairs.key), value
) AS spellings GROUP BY lower(spellings.key), lower(spellings.value);
COMMENT ON VIEW segments IS
'Each value of each key of reviews.extra, and how many reviews have it. Spellings that differ in letter case are one.';

CREATE OR REPLACE MACRO _internal.filtered(item, since, until, star_range, segment) AS TABLE
SELECT rowid AS row, review_id, item_id, date, stars, is_read, extra_names, extra_values, language
FROM _internal.reviews
WHERE (item IS NULL OR list_contains(_internal.listed(item), item_id))
  AND (since IS NULL OR date >= _internal.first_moment(since))
  AND (until IS NULL OR date <= _internal.last_moment(until))
  AND (star_range IS NULL OR _internal.has_stars(stars, star_range))
  AND (segment IS NULL OR _internal.in_segments(extra_names, extra_values, language, segment));

-- No rows, or an error that lists the segments.
CREATE OR REPLACE MACRO _internal.refuse_unknown_keys(segment, group_by) AS TABLE
SELECT asked
FROM (SELECT unnest(map_keys(coalesce(segment, MAP {})))::VARCHAR AS asked UNION ALL SELECT group_by::VARCHAR),
     (SELECT list(lower(key)) AS known, string_agg(key, ', ' ORDER BY key) AS listing FROM _internal.segment_keys)
WHERE (segment IS NOT NULL OR group_by IS NOT NULL) AND CASE
    WHEN asked IS NULL OR lower(asked) = 'language' OR list_contains(known, lower(asked)) THEN false
    ELSE error('There is no segment ''' || asked || '''. The segments are: ' || coalesce(listing, 'none') || '.') END;

-- The same check as a condition. A filter on the selection's rows lets DuckDB skip the one below.
CREATE OR REPLACE MACRO _internal.keys_are_known(wanted_segment, wanted_group) AS
(SELECT count(asked) FROM _internal.refuse_unknown_keys(wanted_segment, wanted_group)) = 0;

-- With `group_by`, item_id is that segment's value.
CREATE OR REPLACE MACRO _internal.selected(
    item := NULL, since := NULL, until := NULL, star_range := NULL, segment := NULL, group_by := NULL
) AS TABLE
SELECT row, review_id, coalesce(value, item_id) AS item_id, date, stars, is_read
FROM _internal.filtered(item, since, until, star_range, segment)
LEFT JOIN (
    SELECT value FROM segments WHERE lower(key) = lower(group_by::VARCHAR)
    UNION ALL SELECT DISTINCT language FROM _internal.reviews WHERE lower(group_by::VARCHAR) = 'language'
)
ON lower(value) = lower(_internal.segment_value(extra_names, extra_values, language, group_by))
WHERE group_by IS NULL OR value IS NOT NULL
UNION ALL
SELECT NULL, NULL, asked, NULL, NULL, NULL FROM _internal.refuse_unknown_keys(segment, group_by);

CREATE OR REPLACE MACRO selected_reviews(
    item := NULL, since := NULL, until := NULL, star_range := NULL, segment := NULL, group_by := NULL
) AS TABLE
SELECT review_id, item_id
FROM _internal.selected(
    item := item, since := since, until := until, star_range := star_range, segment := segment, group_by := group_by
) WHERE _internal.keys_are_known(segment, group_by);
COMMENT ON MACRO TABLE selected_reviews IS
'The reviews of a selection. item is an item_id or a list, since and until a year, month or day, star_range such as ''1-2'', and segment such as MAP {''country'': ''de''}. With group_by, item_id is that segment''s value.';
