// Title: Broken links
// Severity: error
// Says: {urls} [fails|fail], and {pages} [links|link] there.
// Why: Visitors land on an error, and the weight of each link is lost.
// Fix: Point each link at a page that exists, or redirect the address to its successor.
// Needs: answers
// $site: the site's name
CALL () {
  // include lookup/failing-links
}
WITH url, resource, collect(DISTINCT source.url) AS sources, min(link.anchor) AS anchor,
  max(type(link)) = 'NAV_TO' AS template
WHERE resource.broken
RETURN url, resource.reason AS problem,
  CASE WHEN template THEN 'A link in the template' ELSE 'A link' END
    + CASE anchor WHEN '' THEN '' ELSE ', "' + anchor + '"' END
    + CASE url WHEN resource.url THEN '' ELSE ', which is redirected to ' + resource.url END
    AS detail,
  CASE WHEN anchor <> '' THEN 'Links that say "' + anchor + '"' END AS pattern,
  sources[..10000] AS linked_from, size(sources) AS pages
