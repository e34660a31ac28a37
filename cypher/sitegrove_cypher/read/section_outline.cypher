// A snapshot's sections down to a depth, each after its parent.
MATCH (s:Sitegrove) USING INDEX SEEK s:Sitegrove(key)
WHERE $start <= s.key < $end AND s.depth <= $depth
WITH s ORDER BY s._rank, s.depth
RETURN collect(s {.key, .url, .title, .pages, .verdict, .domain, .terms,
  parent: [(s)-[:PART_OF]->(above:Sitegrove) | above.key][0],
  role: [(s)-[:HEADED_BY]->(center:Sitegrove) | center.role][0]}) AS rows
