// The next nodes in a range of keys, each with its relationships of some types.
// The caller's $types take the place of TYPES: types as parameters would walk every link.
MATCH (x:Sitegrove) USING INDEX SEEK x:Sitegrove(key)
WHERE $start <= x.key < $end
WITH x ORDER BY x.key LIMIT $limit
RETURN collect(properties(x)) AS nodes,
  collect([(x)-[r:TYPES]->(y) | [type(r), y.key, properties(r)]]) AS relationships
