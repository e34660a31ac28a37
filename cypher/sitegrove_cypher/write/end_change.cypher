// The last transaction of a change that took several.
MATCH (s:SitegroveCatalog {entry: 'site ' + $site})
REMOVE s:SitegrovePending, s.pending, s._steps, s._owner
