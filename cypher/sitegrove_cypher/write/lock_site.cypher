// Starts every change to a site's snapshots, so that such changes happen one at a time.
MERGE (s:SitegroveCatalog {entry: 'site ' + $site})
SET s:Sitegrove:Site, s.name = $site
