// Starts every change to a site, so that such changes happen one at a time.
MERGE (s:SitegroveCatalog {entry: 'site ' + $site})
SET s:Sitegrove:Site, s.name = $site
RETURN s._steps AS steps
