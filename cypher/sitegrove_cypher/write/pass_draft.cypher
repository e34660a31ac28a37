// Follows hold_draft, in its transaction.
MATCH (d:SitegroveCatalog {entry: 'snapshot ' + toString($serial)})
SET d.owner = $owner
