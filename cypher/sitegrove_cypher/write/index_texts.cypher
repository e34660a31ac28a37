// Puts the texts of a range of pages into the full-text index.
MATCH (p:Sitegrove)-[:HAS_TEXT]->(t) USING INDEX SEEK p:Sitegrove(key)
WHERE $start <= p.key < $end AND NOT t:SitegroveSearched
SET t.title = p.title, t.serial = toString($serial), t:SitegroveSearched
