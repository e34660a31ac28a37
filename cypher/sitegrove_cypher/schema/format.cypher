// The format of what is stored, and whether any work is unfinished.
// No row if sitegrove has not used this database.
MATCH (f:SitegroveCatalog {entry: 'format'})
RETURN f.format AS format, coalesce(f.migrating, false) AS migrating,
  EXISTS { (:SitegrovePending) } OR EXISTS { (d:SitegroveDraft WHERE d.rank > 0) } AS unfinished
