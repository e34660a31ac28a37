// The last step of a purge: until now the draft's node has marked what is left.
MATCH (d:SitegroveCatalog {entry: 'snapshot ' + toString($serial)})
DETACH DELETE d
