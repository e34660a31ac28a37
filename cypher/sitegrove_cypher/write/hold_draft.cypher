// Ends each transaction on a draft. No row if another run has taken the draft over.
// The write comes first, because it takes the lock under which the owner is read.
MATCH (d:SitegroveCatalog {entry: 'snapshot ' + toString($serial)})
SET d.touched = timestamp()
WITH d WHERE d.owner = $owner
RETURN d.serial AS serial
