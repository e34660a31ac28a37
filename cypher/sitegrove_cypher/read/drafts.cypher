MATCH (d:SitegroveDraft)
RETURN d.serial AS serial, d.site AS site, d.owner AS owner,
  (timestamp() - d.touched) / 1000 AS idle_seconds, d.rank IS NOT NULL AS withdrawn
