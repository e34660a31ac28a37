// Removes the first step that is left, in the transaction that will do it.
MATCH (x:Sitegrove) USING INDEX SEEK x:Sitegrove(key)
WHERE $start <= x.key < $end
WITH x, x.key AS key, x.body AS body ORDER BY key LIMIT 1
DELETE x
RETURN key, body
