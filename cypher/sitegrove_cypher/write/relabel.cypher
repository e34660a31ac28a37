// Gives the next nodes in a range of keys the labels of a current, a past or a hidden snapshot.
MATCH (x:Sitegrove) USING INDEX SEEK x:Sitegrove(key)
WHERE $start <= x.key < $end
WITH x, x.key AS key ORDER BY key LIMIT $limit
WITH x, key, coalesce(x._labels, [$label]) AS labels
REMOVE x:$($known)
SET x:$(CASE $state WHEN 'current' THEN labels WHEN 'past' THEN ['Past' + labels[0]] ELSE [] END)
RETURN count(*) AS done, max(key) AS last
