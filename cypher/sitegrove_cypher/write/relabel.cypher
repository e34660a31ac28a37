// A row is a range of keys, the labels to take off its nodes, and those to put on.
UNWIND $rows AS row
MATCH (x:Sitegrove) USING INDEX SEEK x:Sitegrove(key)
WHERE row[0] <= x.key < row[1]
REMOVE x:$(row[2])
SET x:$(row[3])
