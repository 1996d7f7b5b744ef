-- Each item's figures, with lists by aspect, by item_id as ties in a ranking are. The names are those of the page's script.
-- `unmatched` counts the reviews with text that mention no aspect, and those of them with 1 or 2 stars.
WITH counted AS (
    SELECT item_id, count(*) AS reviews, count(*) FILTER (size > 0) AS texts, round(avg(stars), 10) AS mean,
           [count(*) FILTER (is_unmatched), count(*) FILTER (is_unmatched AND _internal.has_stars(stars, [1, 2]))] AS unmatched
    FROM (SELECT *, size > 0 AND review_id NOT IN (SELECT review_id FROM _internal.mentions) AS is_unmatched FROM $reviews)
    GROUP BY item_id
), by_aspect AS (
    SELECT item_id, list(cautious_stars ORDER BY aspect) AS cautious, list(own_margin ORDER BY aspect) AS margin,
           list(mention_stars ORDER BY aspect) AS mentionStars, list(thin::INTEGER ORDER BY aspect) AS thin,
           list(COLUMNS('^(stars|low|high|mentions|praised|faulted|voiced)$') ORDER BY aspect)
    FROM _internal.item_stars($selection.arguments) GROUP BY item_id
)
SELECT * FROM counted JOIN by_aspect USING (item_id) ORDER BY item_id
