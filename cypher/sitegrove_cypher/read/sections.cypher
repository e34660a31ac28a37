// A snapshot's sections, each after its parent.
MATCH (s:Sitegrove) USING INDEX SEEK s:Sitegrove(key)
WHERE $start <= s.key < $end
OPTIONAL MATCH (s)-[:PART_OF]->(parent)
WITH s, parent ORDER BY s.depth, s.key
RETURN collect(s {.key, .url, .title, .path, .pages, parent: parent.key}) AS sections
