-- Made-up rows: 500 customers and 10,000 orders.
INSERT INTO customers
SELECT n, 'Customer ' || n, CASE n % 4 WHEN 0 THEN 'Lisbon' WHEN 1 THEN 'Nairobi' WHEN 2 THEN 'Osaka' ELSE 'Quito' END
FROM generate_series(1, 500) AS s (n);

INSERT INTO orders
SELECT n, n * 31 % 500 + 1, DATE '2024-01-01' + n / 28, 5 + n * 7919 % 99991 / 100.0
FROM generate_series(1, 10000) AS s (n);
