// What are the domain scores accumulated under a page? Each is a mean, by the pages' weights.
// $site: the site's name
// $url = null: the page; by default, the home page
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
MATCH (start:Page {site: $site, url: coalesce($url, snapshot.root)})
USING INDEX start:Page(url)
MATCH (start)<-[:CHILD_OF*0..]-(page)
WITH DISTINCT snapshot, page
WITH snapshot, sum(page.weight) AS weight, collect([page.weight, page.scores]) AS pages
UNWIND range(0, size(snapshot.domains) - 1) AS n
RETURN snapshot.domains[n] AS domain,
  CASE WHEN weight > 0 THEN reduce(sum = 0.0, page IN pages | sum + page[0] * page[1][n]) / weight
    ELSE 0.0 END AS score
ORDER BY score DESC, domain
