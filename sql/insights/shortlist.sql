-- Each side's best `candidates` for a quote, as far as one can tell without their sentences.
-- A candidate says its opinion right beside a seed of the aspect. A side with none such gets no quote.
WITH phrase_shares AS (
    SELECT side_id, phrase_key, reviews AS phrase_reviews,
           (reviews - 1) / max(reviews) OVER (PARTITION BY side_id) AS phrase_share
    FROM $phrase_counts
), cue_shares AS (
    SELECT side_id, cue_key, (count(*) - 1) / max(count(*)) OVER (PARTITION BY side_id) AS cue_share
    FROM $excerpts GROUP BY side_id, cue_key
), seed_words AS (
    SELECT aspect, word AS cue FROM _internal.seeds JOIN _internal.words
        ON stem = term AND words.language = seeds.language
    UNION SELECT aspect, lower(ltrim(seed, '=')) FROM _internal.seeds
), seconded AS (
    SELECT side_id, review_id, count(DISTINCT cue_key) AS seconded FROM $excerpts GROUP BY ALL
), doubted AS (
    SELECT *, (weight < $own_weight)::INTEGER
              + (sign * (stars - 3) < $sure_stars)::INTEGER
              + (sign * (coalesce(review_stars, 3) - 3) < 0)::INTEGER
              + coalesce(strength < $sure_valence, false)::INTEGER
              + (length > $plain_length)::INTEGER
              + (phrase_reviews = 1 AND item_reviews >= $reviews_to_repeat)::INTEGER
              + (cue = opinion)::INTEGER AS doubts
    FROM $excerpts JOIN (SELECT side_id, aspect, item_reviews FROM $sides) USING (side_id)
    JOIN phrase_shares USING (side_id, phrase_key)
    -- Seeds of several words are spelled in many ways, but no other cue has several.
    WHERE is_phrase AND (contains(cue, ' ') OR (aspect, cue) IN (SELECT (aspect, cue) FROM seed_words))
), penalised AS (
    SELECT side_id, row, review_id, position, stars, opinion,
           $doubt * doubts + $other_aspects * (1 - weight)
           + $mildness * greatest(0, $clear_stars - sign * (stars - 3))
           + $disagreement * greatest(0, $clear_review_stars - sign * (coalesce(review_stars, 3) - 3))
           + $odd_length * abs(ln((length + 1) / $best_length))
           + $headline * (position = 0)::INTEGER
           - $common_phrase * phrase_share - $common_cue * cue_share
           - $named_aspect * contains(cue, aspect)::INTEGER - $corroboration * ln(least(seconded, $most_seconded)) AS penalty
    FROM doubted JOIN cue_shares USING (side_id, cue_key) JOIN seconded USING (side_id, review_id)
    WHERE doubts <= CASE sign WHEN 1 THEN $most_praise_doubts ELSE $most_complaint_doubts END
)
SELECT side_id, unnest(min({
    'penalty': round(penalty, 6), 'review_id': review_id, 'position': position, 'row': row, 'stars': stars, 'opinion': opinion
}, $candidates), recursive := true)
FROM penalised GROUP BY side_id
