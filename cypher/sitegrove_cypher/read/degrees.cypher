// How many links leave each page in a range of keys. Neo4j counts them without reading them.
MATCH (x:Sitegrove) USING INDEX SEEK x:Sitegrove(key)
WHERE $start <= x.key < $end
WITH x ORDER BY x.key
RETURN collect(COUNT { (x)-[:LINKS_TO]->() }) AS content,
  collect(COUNT { (x)-[:NAV_TO]->() }) AS template
