// Joins a site to the stored sites that it links to, and to those that link to it.
// A link counts if it leads into a site's folder, with or without www and https.
MATCH (s:SitegroveCatalog {entry: 'site ' + $site})-[:CURRENT]->(snapshot)
WITH s, split(snapshot.scope, '://')[1] AS scope
WITH s, CASE WHEN scope STARTS WITH 'www.' THEN substring(scope, 4) ELSE scope END AS folder
SET s._folder = folder, s._host = split(folder, '/')[0]
WITH s
CALL (s) {
  MATCH (s)-[old:LINKS_TO_SITE]-(:SitegroveCatalog)
  DELETE old
}
CALL (s) {
  MATCH (host:Host {site: $site})
  USING INDEX host:Host(site)
  MATCH (target:SitegroveCatalog)
  USING INDEX target:SitegroveCatalog(_host)
  WHERE target._host IN [host.name, CASE WHEN host.name STARTS WITH 'www.' THEN substring(host.name, 4) END]
  RETURN s AS source, host, target
  UNION
  MATCH (host:Host)
  USING INDEX host:Host(name)
  WHERE host.name IN [s._host, 'www.' + s._host] AND host:Sitegrove
  MATCH (source:SitegroveCatalog {entry: 'site ' + host.site})
  RETURN source, host, s AS target
}
WITH source, host, target WHERE source <> target
MATCH (host)<-[link:LINKS_TO|NAV_TO]-(page)
UNWIND link.urls AS url
WITH source, target, page, split(url, '://')[1] + '/' AS address
WHERE address STARTS WITH target._folder OR address STARTS WITH 'www.' + target._folder
WITH source, target, count(*) AS links, count(DISTINCT page) AS pages
MERGE (source)-[tie:LINKS_TO_SITE]->(target)
SET tie.links = links, tie.pages = pages
