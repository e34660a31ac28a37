// Each address that redirects: where it ends, and the pages that link to it.
MATCH chain = (first:Resource {site: $site})-[:REDIRECTS_TO*1..50]->(last)
USING INDEX first:Resource(site)
WHERE NOT EXISTS { (last)-[:REDIRECTS_TO]->() } OR last IN nodes(chain)[..-1]
WITH first, collect(chain)[0] AS chain
WITH first, chain, nodes(chain) AS stops
RETURN first.url AS url, first.status AS status, length(chain) AS hops,
  coalesce(stops[-1].url, relationships(chain)[-1].url) AS target,
  stops[-1] IN stops[..-1] AS loops, coalesce(stops[-1].broken, false) AS fails,
  stops[-1].indexable AS arrives,
  // A link to a loop has no end to lead to, so it ends at the address itself.
  COLLECT { MATCH (source:Page)-[:LINKS_VIA|LINKS_TO|NAV_TO]->(first) RETURN DISTINCT source.url }
    AS sources
