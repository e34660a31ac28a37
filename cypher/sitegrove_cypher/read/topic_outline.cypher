// A snapshot's topics, each with the number of pages filed under it.
MATCH (t:Sitegrove) USING INDEX SEEK t:Sitegrove(key)
WHERE $start <= t.key < $end
WITH t ORDER BY t.id
RETURN collect(t {.key, .id, .name, .url, .source, pages: COUNT { (t)<-[:IN_TOPIC]-() },
  parent: [(t)-[:PART_OF]->(above:Sitegrove) | above.key][0]}) AS rows
