// A row is the key of the start, the key of the end, the type and the properties.
UNWIND $rows AS row
MATCH (source:Sitegrove {key: row[0]}) USING INDEX SEEK source:Sitegrove(key)
MATCH (target:Sitegrove {key: row[1]}) USING INDEX SEEK target:Sitegrove(key)
CREATE (source)-[r:$(row[2])]->(target)
SET r = row[3]
