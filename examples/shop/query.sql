-- The CTE is read twice, for the three largest sales and for the next five.
-- Its producer need only keep the top eight, and only those eight need their customer.
WITH sales AS (
    SELECT o.id, c.name, o.total
    FROM orders o JOIN customers c ON c.id = o.customer_id
)
(SELECT 'podium' AS place, name, total FROM sales ORDER BY total DESC LIMIT 3)
UNION ALL
(SELECT 'runner-up', name, total FROM sales ORDER BY total DESC LIMIT 5 OFFSET 3);
