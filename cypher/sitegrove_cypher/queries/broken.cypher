// Which links within the site fail? A template's link is one row, since one edit mends it.
// $site: the site's name
CALL () {
  // include lookup/failing-links
}
WITH url, resource, type(link) = 'NAV_TO' AS template, link.position AS position,
  CASE type(link) WHEN 'LINKS_TO' THEN source END AS holder,
  count(DISTINCT source) AS pages, min(source.url) AS source, min(link.anchor) AS anchor
WHERE resource.broken
RETURN url, resource.status AS status, resource.reason AS reason, template, position, pages,
  source, anchor
ORDER BY pages DESC, url, source
