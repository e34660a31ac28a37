// A row is a key, the labels to take off its node, and those to put on.
UNWIND $rows AS row
MATCH (x:Sitegrove {key: row[0]}) USING INDEX SEEK x:Sitegrove(key)
REMOVE x:$(row[1])
SET x:$(row[2])
