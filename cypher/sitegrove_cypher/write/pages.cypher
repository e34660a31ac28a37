// A row is a page's properties, the key of its text, and the text.
UNWIND $rows AS row
CREATE (p:Sitegrove)-[:HAS_TEXT]->(:Sitegrove:Text {key: row[1], body: row[2]})
SET p = row[0]
