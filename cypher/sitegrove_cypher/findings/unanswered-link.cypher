// Title: Links that could not be checked
// Severity: notice
// Says: {urls} refused the crawler or did not answer, and {pages} [links|link] there.
// Why: Search engines may be turned away too, and visitors if the fault lasts.
// Fix: Open each in a browser, and mend the link or the server if it fails there as well.
// $site: the site's name
CALL () {
  // include lookup/failing-links
}
WITH url, resource, collect(DISTINCT source.url) AS sources, min(link.anchor) AS anchor
WHERE NOT resource.broken AND NOT coalesce(resource.status < 300, false)
RETURN url, resource.reason AS problem, anchor AS detail, 'Many addresses' AS pattern,
  sources[..10000] AS linked_from, size(sources) AS pages
