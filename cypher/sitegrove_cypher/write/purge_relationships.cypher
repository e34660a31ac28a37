// These go first, since deleting a hub with all its links at once might not fit in the heap.
MATCH (x:Sitegrove) USING INDEX SEEK x:Sitegrove(key)
WHERE $start <= x.key < $end
WITH x ORDER BY x.key
MATCH (x)-[r]->()
WITH x.key AS key, r LIMIT $limit
DELETE r
RETURN count(*) AS done, max(key) AS last
