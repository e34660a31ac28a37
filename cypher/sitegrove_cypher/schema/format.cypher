// The format of what is stored. No row if sitegrove has not used this database.
MATCH (f:SitegroveCatalog {entry: 'format'})
RETURN f.format AS format
