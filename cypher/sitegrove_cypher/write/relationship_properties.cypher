// A row names a relationship by its ends and its type, and has the properties to change.
UNWIND $rows AS row
MATCH (source:Sitegrove {key: row[0]}) USING INDEX SEEK source:Sitegrove(key)
MATCH (target:Sitegrove {key: row[1]}) USING INDEX SEEK target:Sitegrove(key)
MATCH (source)-[r]->(target) WHERE type(r) = row[2]
SET r += row[3]
