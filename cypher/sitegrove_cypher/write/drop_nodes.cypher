// Removes the nodes with these keys.
UNWIND $rows AS key
MATCH (x:Sitegrove {key: key}) USING INDEX SEEK x:Sitegrove(key)
DETACH DELETE x
