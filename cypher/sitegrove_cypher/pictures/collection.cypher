// The stored sites and the links between them
// $limit = 100: how many of the strongest ties
MATCH (site:Site)
WHERE site.name IS NOT NULL AND site:Sitegrove
OPTIONAL MATCH (site)-[tie:LINKS_TO_SITE]->(other)
RETURN site, tie, other
ORDER BY coalesce(tie.links, 0) DESC, site.name
LIMIT $limit
