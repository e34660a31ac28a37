// Comes after the indexes, so that a set-up that was cut short is done again.
MERGE (f:SitegroveCatalog {entry: 'format'})
ON CREATE SET f:Sitegrove, f.format = $format, f.serial = 0
