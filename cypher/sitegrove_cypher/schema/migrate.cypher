// From the start of a migration, an older sitegrove refuses the database.
MATCH (f:SitegroveCatalog {entry: 'format'})
SET f.format = $format, f.migrating = $migrating
