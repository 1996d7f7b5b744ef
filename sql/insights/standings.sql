-- Each aspect of each selected item, beside the other items. `others` is the mean of their estimated stars; the other
-- `others_` columns pool their reviews.
WITH counted AS (
    SELECT item_id, count(*) AS reviews, round(avg(stars), 10) AS mean_stars,
           min(date)::DATE AS first_date, max(date)::DATE AS last_date
    FROM $reviews GROUP BY item_id
), written AS (
    SELECT item_id, count(*) FILTER (is_read) AS texts FROM _internal.selected($rivals.arguments) GROUP BY item_id
), placed AS (
    SELECT *, rank() OVER (field ORDER BY stars DESC) AS place, count(*) OVER field AS items,
           round((sum(stars) OVER field - stars) / nullif(items - 1, 0), 6) AS others,
           (sum(texts) OVER field - texts)::BIGINT AS others_texts,
           (sum(voiced) OVER field - voiced)::BIGINT AS others_voiced,
           (sum(faulted) OVER field - faulted) / nullif(others_texts, 0) AS others_share,
           (sum(voiced * mention_stars) OVER field - coalesce(voiced * mention_stars, 0)) / nullif(others_voiced, 0)
               AS others_mean
    FROM _internal.item_stars($rivals.arguments) JOIN written USING (item_id) WINDOW field AS (PARTITION BY aspect)
)
SELECT item_id, if($is_grouped, item_id, name) AS name, reviews, texts, mean_stars, first_date, last_date, aspect,
       praised, faulted, voiced, round(faulted / nullif(texts, 0), 6) AS faulted_share, mention_stars,
       others_texts, others_voiced, round(others_share, 6) AS others_faulted_share,
       round(others_mean, 4) AS others_mention_stars,
       stars, low, high, round(own_margin, 6) AS own_margin, mentions, thin, place, items, others,
       coalesce(cost, 0) AS cost, coalesce(faulting, 0) AS faulting
FROM counted LEFT JOIN _internal.items USING (item_id) JOIN placed USING (item_id)
LEFT JOIN (SELECT item_id, aspect, cost, faulting FROM $costs) USING (item_id, aspect)
ORDER BY list_position($items::VARCHAR[], item_id), item_id, aspect
