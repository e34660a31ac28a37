MATCH (d:SitegroveCatalog:Snapshot {entry: 'snapshot ' + toString($serial)})
SET d.searched = $searched
RETURN d.serial AS serial
