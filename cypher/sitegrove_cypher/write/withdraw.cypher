// Turns a snapshot back into a draft, for its new owner to purge.
MATCH (d:SitegroveCatalog {entry: 'snapshot ' + toString($serial)})
REMOVE d:Snapshot
SET d:SitegroveDraft, d = {entry: d.entry, serial: d.serial, owner: $owner, touched: timestamp()}
WITH d
MATCH (d)<-[r:HAS|CURRENT]-(:SitegroveCatalog)
DELETE r
