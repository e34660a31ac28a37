MATCH (s:SitegroveCatalog:Site)-[:CURRENT]->(d)
RETURN properties(d) AS snapshot, true AS current
ORDER BY s.name
