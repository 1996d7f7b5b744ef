-- Each item's `costliest` themes, and the `commonest` of each aspect and opinion, with their reach and their cost.
SELECT part, theme_id, reviews, texts, share, mean_stars, lost, cost, cost_low, cost_high
FROM _internal.theme_reach($selection.arguments) LEFT JOIN _internal.stars_lost($selection.arguments) USING (part, theme_id)
JOIN (SELECT theme_id, aspect_id FROM _internal.themes) USING (theme_id)
QUALIFY lost > 0 AND row_number() OVER (PARTITION BY part ORDER BY lost DESC NULLS LAST, theme_id) <= $costliest
     OR row_number() OVER (PARTITION BY part, aspect_id, opinion ORDER BY reviews DESC, theme_id) <= $commonest
