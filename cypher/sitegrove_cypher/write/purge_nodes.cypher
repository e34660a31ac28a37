// Deletes the next nodes in a range of keys.
MATCH (x:Sitegrove) USING INDEX SEEK x:Sitegrove(key)
WHERE $start <= x.key < $end
WITH x, x.key AS key ORDER BY key LIMIT $limit
DETACH DELETE x
RETURN count(*) AS done, max(key) AS last
