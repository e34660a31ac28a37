// The sites with a change under way.
MATCH (s:SitegrovePending)
RETURN s.name AS site, s._owner AS owner
