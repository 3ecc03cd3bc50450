-- The text of an integer has no fraction or exponent.
WITH t (x) AS (VALUES (1), (5), (NULL))
(x || '0')::int, ('-' || x)::bigint
(x || '.5')::int
(x || '.0')::bigint
(x || '.')::smallint
(x || 'e1')::int
