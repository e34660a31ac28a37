// Title: Redirect chains
// Severity: warning
// Says: {urls} [takes|take] two redirects or more, and {pages} [links|link] there.
// Why: Each hop slows the visitor, search engines give up on a long chain, and a loop never ends.
// Fix: Link to the last address, and let the first redirect there in one hop.
// Needs: answers
// $site: the site's name
CALL () {
  // include lookup/redirects
}
WITH url, hops, target, loops, sources
WHERE (hops > 1 OR loops) AND size(sources) > 0
RETURN url, CASE WHEN loops THEN 'loop' ELSE 'chain' END AS problem,
  CASE WHEN loops THEN 'It never arrives' ELSE hops + ' redirects to ' + target END AS detail,
  sources[..10000] AS linked_from, size(sources) AS pages
