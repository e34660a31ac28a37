// What do links call a page? With no page: which content links have empty or generic anchors?
// $site: the site's name
// $url = null: the page
// $generic = ["click here", "here", "learn more", "link", "more", "read more", "this", "更多", "详情"]: anchors that say nothing
CALL () {
  MATCH (start:Page {site: $site, url: $url})<-[link:LINKS_TO|NAV_TO]-(source)
  USING INDEX start:Page(url)
  RETURN start AS page, link, source
  UNION ALL
  UNWIND CASE WHEN $url IS NULL THEN [$site] ELSE [] END AS site
  MATCH (source:Page {site: site})-[link:LINKS_TO]->(page)
  USING INDEX source:Page(site)
  WHERE toLower(link.anchor) IN [''] + $generic
  WITH source, link, page
  WHERE NOT (page:Resource OR page:Host) AND link.kind <> 'FRAME'
  RETURN page, link, source
}
WITH page, link.anchor AS anchor, link.position AS position, type(link) = 'NAV_TO' AS template,
  count(*) AS pages, min(source.url) AS example
RETURN page.url AS url, anchor,
  CASE WHEN anchor = '' THEN 'empty' WHEN toLower(anchor) IN $generic THEN 'generic' END AS problem,
  position, template, pages, example
ORDER BY pages DESC, url, anchor, position, template
