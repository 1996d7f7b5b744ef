-- What every writing command has at hand.

-- 60 bits of MD5. DuckDB's own hash may change between its versions, and these are stored.
CREATE TEMP MACRO digest(text) AS ('0x' || md5(text)[:15])::BIGINT;
CREATE TEMP MACRO hashed(a, b) AS digest(json_array(a, b)),
    (a, b, c) AS digest(json_array(a, b, c)),
    (a, b, c, d, e) AS digest(json_array(a, b, c, d, e)),
    (a, b, c, d, e, f, g) AS digest(json_array(a, b, c, d, e, f, g));

CREATE TEMP MACRO packed(list) AS
CASE WHEN len(list) > 0
     THEN array_to_string([replace(part::VARCHAR, chr(31), ' ') FOR part IN list], chr(31)) END;

-- Reviews that were replaced or removed, until their counts have been taken out.
CREATE TEMP TABLE outgoing AS FROM _internal.reviews LIMIT 0;
