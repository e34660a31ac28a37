// A row is a key, and the properties to add to its node.
UNWIND $rows AS row
MATCH (x:Sitegrove {key: row[0]})
SET x += row[1]
