// How many links of each kind leave each page? Repeats count.
// $site: the site's name
// $url = null: only this page
CALL () {
  MATCH (start:Page {site: $site, url: $url})
  USING INDEX start:Page(url)
  RETURN start AS page
  UNION ALL
  UNWIND CASE WHEN $url IS NULL THEN [$site] ELSE [] END AS site
  MATCH (page:Page {site: site})
  RETURN page
}
CALL (page) {
  MATCH (page)-[link:LINKS_TO|NAV_TO]->()
  WITH link.kind AS kind, sum(link.count) AS links
  RETURN sum(CASE kind WHEN 'DOWNWARD' THEN links END) AS downward,
    sum(CASE kind WHEN 'UPWARD' THEN links END) AS upward,
    sum(CASE kind WHEN 'HORIZONTAL' THEN links END) AS horizontal,
    sum(CASE kind WHEN 'CROSSWISE' THEN links END) AS crosswise,
    sum(CASE kind WHEN 'OUTWARD' THEN links END) AS outward,
    sum(CASE kind WHEN 'FRAME' THEN links END) AS frame
}
RETURN page.url AS url, page.role AS role, downward, upward, horizontal, crosswise, outward, frame
ORDER BY url
