// How many of a snapshot's pages are in the full-text index, and their languages.
MATCH (d:SitegroveCatalog:Snapshot {entry: 'snapshot ' + toString($serial)})
SET d._indexed = $end,
  d._languages = $languages + [code IN coalesce(d._languages, []) WHERE NOT code IN $languages]
RETURN d.serial AS serial
