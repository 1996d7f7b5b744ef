-- The places in the held reviews that raise a theme, in the order of their text. `theme` is its place in `themes`, and
-- `gap` is from the start of the one before. The first place of each theme has the millionths of a star lost to it.
WITH listed AS (SELECT unnest($themes::INTEGER[]) AS theme_id, unnest(range(len($themes::INTEGER[]))) AS theme)
SELECT place, theme, start - lag(start, 1, 0) OVER (PARTITION BY place ORDER BY start, theme, position) AS gap,
       stop - start AS length,
       if(row_number() OVER (PARTITION BY place, theme ORDER BY start, position) = 1, round(1e6 * coalesce(lost, 0)), 0)::INTEGER
           AS lost
FROM _internal.theme_sentences JOIN $held USING (review_id) JOIN listed USING (theme_id)
LEFT JOIN _internal.review_themes USING (review_id, theme_id)
ORDER BY place, start, theme, position
