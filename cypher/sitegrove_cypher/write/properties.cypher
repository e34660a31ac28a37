// A row is a key, and the properties to add to its node.
UNWIND $rows AS row
MATCH (x:Sitegrove {key: row[0]}) USING INDEX SEEK x:Sitegrove(key)
SET x += row[1]
