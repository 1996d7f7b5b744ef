-- Each side's best `candidates` for a quote, as far as one can tell without their text.
WITH sampled AS MATERIALIZED (
    SELECT side_id, row, review_id, position, sign, stars AS review_stars,
           greatest(stop - start, length(name)) / length(name) AS spread
    FROM _internal.theme_sentences JOIN $reviews USING (review_id) JOIN $sides USING (part, theme_id)
    WHERE review_id % one_in = 0  -- the id is a hash, so this is a random sample
), sentences AS MATERIALIZED (
    -- Here and below, to pick rows by review_id alone takes a quarter of the time that both keys would.
    FROM _internal.sentences SEMI JOIN sampled USING (review_id)
), themes AS MATERIALIZED (
    SELECT review_id, position, count(*) AS themes
    FROM _internal.theme_sentences SEMI JOIN sampled USING (review_id) GROUP BY ALL
), opinions AS MATERIALIZED (
    SELECT review_id, position, min(stars) AS fewest_stars, max(stars) AS most_stars
    FROM _internal.mentions SEMI JOIN sampled USING (review_id) WHERE opinion <> 0 GROUP BY ALL
)
SELECT side_id, '' AS opinion, unnest(min({
    'penalty': round(
        $odd_length * abs(ln((stop - start) / $best_length)) + $other_themes * (themes - 1) + $scattered * ln(spread)
        + $rambling * ln(greatest(1, (stop - start) / $best_length))
        -- The opinion of a sentence that leans both ways is that which is least like the theme's.
        + $unclear * greatest(0, $clear_stars - coalesce(if(sign > 0, fewest_stars - 3, 3 - most_stars), 0))
        + $disagreement * greatest(0, $clear_review_stars - sign * (coalesce(review_stars, 3) - 3)), 6),
    'review_id': review_id, 'position': position, 'row': row, 'stars': review_stars, 'start': start, 'stop': stop
}, $candidates), recursive := true)
FROM sampled JOIN sentences USING (review_id, position) JOIN themes USING (review_id, position)
LEFT JOIN opinions USING (review_id, position)
WHERE stop - start BETWEEN $shortest AND $longest
GROUP BY side_id
