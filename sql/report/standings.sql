-- The `items`' figures, with lists by aspect, by item_id as ties in a ranking are. The names are those of the page's script.
-- `unmatched` counts the reviews with text that mention no aspect, those of them with 1 or 2 stars, and those of them
-- whose language wasn't read.
WITH counted AS (
    SELECT item_id, count(*) AS reviews, count(*) FILTER (is_read) AS texts, round(avg(stars), 10) AS mean,
           [count(*) FILTER (is_unmatched), count(*) FILTER (is_unmatched AND _internal.has_stars(stars, [1, 2])),
            count(*) FILTER (is_unmatched AND NOT is_read)] AS unmatched
    FROM (
        SELECT item_id, stars, is_read, size > 0 AND review_id NOT IN (SELECT review_id FROM _internal.mentions) AS is_unmatched
        FROM _internal.reviews WHERE $selection
    )
    GROUP BY item_id
), by_aspect AS (
    SELECT item_id, list(round(cautious_stars, 10) ORDER BY aspect) AS cautious,  -- rounding hides the order of sums
           list(own_margin ORDER BY aspect) AS margin, list(mention_stars ORDER BY aspect) AS mentionStars, list(thin::INTEGER ORDER BY aspect) AS thin,
           list(COLUMNS('^(stars|low|high|mentions|praised|faulted|voiced)$') ORDER BY aspect)
    FROM _internal.item_stars($selection.arguments) WHERE item_id IN (SELECT unnest($items::VARCHAR[])) GROUP BY item_id
)
SELECT * FROM counted JOIN by_aspect USING (item_id) ORDER BY item_id
