// The site takes over the draft that holds the steps, which from now on anyone may take.
MATCH (s:SitegroveCatalog {entry: 'site ' + $site})
MATCH (d:SitegroveCatalog {entry: 'snapshot ' + toString($serial)})
SET s:SitegrovePending, s.pending = $pending, s._steps = $serial, s._owner = d.owner
DELETE d
