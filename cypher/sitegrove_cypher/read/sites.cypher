// A site in the middle of a switch may show no snapshot.
MATCH (s:SitegroveCatalog:Site)
OPTIONAL MATCH (s)-[:CURRENT]->(d)
RETURN s.name AS site, s.pending AS pending, properties(d) AS snapshot, true AS current
ORDER BY s.name
