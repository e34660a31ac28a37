// Newest first. Of two that were taken at the same time, the one published later ranks higher.
MATCH (s:SitegroveCatalog {entry: 'site ' + $site})
OPTIONAL MATCH (s)-[:HAS]->(d:SitegroveCatalog)
RETURN $site AS site, s.pending AS pending, properties(d) AS snapshot,
  EXISTS { (s)-[:CURRENT]->(d) } AS current
ORDER BY d.taken_at DESC, d.rank DESC
