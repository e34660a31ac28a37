// Title: Links to redirects
// Severity: notice
// Says: {urls} [has|have] moved for good, and {pages} still [links|link] there.
// Why: Each visit takes a second request, and the links break on the day the redirect is dropped.
// Fix: Link to the new address.
// Needs: answers
// $site: the site's name
CALL () {
  // include lookup/redirects
}
WITH url, status, hops, target, arrives, sources
WHERE hops = 1 AND status IN [301, 308] AND arrives AND size(sources) > 0
RETURN url, 'moved' AS problem, 'Now at ' + target AS detail,
  CASE WHEN target = url + '/' THEN 'Links that lack the last slash' END AS pattern,
  sources[..10000] AS linked_from, size(sources) AS pages
