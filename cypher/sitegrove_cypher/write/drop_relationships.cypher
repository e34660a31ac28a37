// A row is the key of the start, the key of the end and the type of a relationship to remove.
UNWIND $rows AS row
MATCH (source:Sitegrove {key: row[0]}) USING INDEX SEEK source:Sitegrove(key)
MATCH (target:Sitegrove {key: row[1]}) USING INDEX SEEK target:Sitegrove(key)
MATCH (source)-[r]->(target) WHERE type(r) = row[2]
DELETE r
