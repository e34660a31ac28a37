// Which stored sites link to which, and from how many pages?
// $site = null: only the links from and to this site
MATCH (source:Site)-[tie:LINKS_TO_SITE]->(target:Site)
WHERE source.name IS NOT NULL AND ($site IS NULL OR $site IN [source.name, target.name])
MATCH (source)-[:CURRENT]->(snapshot)
RETURN source.name AS source, target.name AS target, snapshot.taken_at AS taken_at,
  tie.links AS links, tie.pages AS pages
ORDER BY links DESC, source, target
