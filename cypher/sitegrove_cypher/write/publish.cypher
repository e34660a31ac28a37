// Turns a draft into a snapshot of its site.
MATCH (s:SitegroveCatalog {entry: 'site ' + $site})
MATCH (d:SitegroveCatalog {entry: 'snapshot ' + toString($serial)})
REMOVE d:SitegroveDraft, d.owner, d.touched
SET d:Snapshot, d += $properties
CREATE (s)-[:HAS]->(d)
WITH s, d WHERE $current
OPTIONAL MATCH (s)-[before:CURRENT]->()
DELETE before
CREATE (s)-[:CURRENT]->(d)
SET s.url = d.root
