// Reserves a serial number, and with it a range of keys. The increment locks the counter.
MATCH (f:SitegroveCatalog {entry: 'format'})
SET f.serial = f.serial + 1
CREATE (d:Sitegrove:SitegroveCatalog:SitegroveDraft {
  entry: 'snapshot ' + toString(f.serial), serial: f.serial,
  site: $site, owner: $owner, touched: timestamp()
})
RETURN d.serial AS serial
