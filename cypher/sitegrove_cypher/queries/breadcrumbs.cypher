// Which breadcrumb trails are missing, conflicting, cyclic or dead?
// $site: the site's name
CALL () {
  CALL () {
    // include findings/missing-trail
  }
  RETURN 'missing' AS problem, url, 'The page has no trail' AS detail, 1 AS pages
  UNION ALL
  MATCH (topic:Topic {site: $site})-[lost:OVERRULED]->(other)
  USING INDEX topic:Topic(site)
  OPTIONAL MATCH (topic)-[:PART_OF]->(parent)
  RETURN CASE lost.reason WHEN 'cycle' THEN 'cyclic' ELSE 'conflicting' END AS problem,
    topic.url AS url,
    topic.name + ' is put under ' + other.name + coalesce(', not ' + parent.name, '') AS detail,
    lost.support AS pages
  UNION ALL
  CALL () {
    // include findings/trail-conflict
  }
  WITH cause, count(url) AS pages, min(url) AS example
  RETURN 'dead' AS problem, cause AS url, 'In the trail of ' + example AS detail, pages
}
RETURN problem, url, detail, pages
ORDER BY problem, pages DESC, url, detail
