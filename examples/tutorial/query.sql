SELECT name, total
FROM orders o JOIN customers c ON c.id = customer_id
WHERE total > 2 * 50
ORDER BY total DESC
LIMIT 3;
