// Starts a patch. Readers check the revision, and read again if it has risen.
MATCH (d:SitegroveCatalog {entry: 'snapshot ' + toString($serial)})
SET d += $properties, d.revision = coalesce(d.revision, 0) + 1
