MATCH (s:SitegroveCatalog {entry: 'site ' + $site})
WHERE NOT EXISTS { (s)-[:HAS]->(:SitegroveCatalog) }
DETACH DELETE s
