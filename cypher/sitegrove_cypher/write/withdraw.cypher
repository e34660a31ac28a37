// Turns a snapshot back into a draft, for its new owner to purge.
MATCH (d:SitegroveCatalog {entry: 'snapshot ' + toString($serial)})
REMOVE d:Snapshot
SET d:SitegroveDraft, d.owner = $owner, d.touched = timestamp()
WITH d
MATCH (d)<-[r:HAS|CURRENT]-(:SitegroveCatalog)
DELETE r
