// The links and redirects that leave some nodes.
UNWIND $keys AS key
MATCH (x:Sitegrove {key: key}) USING INDEX SEEK x:Sitegrove(key)
RETURN collect([key, [(x)-[r:LINKS_TO|NAV_TO|REDIRECTS_TO]->(y:Sitegrove) |
  [type(r), y.key, properties(r)]]]) AS nodes
