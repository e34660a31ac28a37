UNWIND $rows AS row
CREATE (x:Sitegrove)
SET x = row
