-- Each held review's estimate of each aspect, from which the page adds up `_internal.review_totals` under its filters.
-- `lost` is in millionths of a star.
SELECT place,
       informed::INTEGER + 2 * (weight > 0)::INTEGER + 4 * praises::INTEGER + 8 * faults::INTEGER AS flags,
       coalesce(given, 0)::DOUBLE AS given, coalesce(expected, 0)::FLOAT AS expected, coalesce(variance, 0)::FLOAT AS variance,
       coalesce(lean, 0)::FLOAT AS lean, coalesce(bias, 0)::DOUBLE AS bias, coalesce(mention_stars, 0)::FLOAT AS mentionStars,
       round(1e6 * coalesce(lost, 0))::INTEGER AS lost
FROM _internal.estimates JOIN $held USING (review_id) JOIN _internal.aspects USING (aspect_id)
LEFT JOIN (
    SELECT review_id, aspect_id, any_value(withheld) * sum(severity) / sum(sum(severity)) OVER (PARTITION BY review_id) AS lost
    FROM _internal.faults SEMI JOIN $held USING (review_id) JOIN _internal.withheld USING (review_id)
    GROUP BY review_id, aspect_id
) USING (review_id, aspect_id)
ORDER BY place, aspect
