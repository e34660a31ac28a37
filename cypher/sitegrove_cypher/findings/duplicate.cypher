// Title: Duplicate pages
// Severity: warning
// Says: {pages} [has|have] the same or nearly the same text as another.
// Why: Search engines show one of each group, perhaps not yours, and its links are split.
// Fix: Keep one page of each group and redirect the others or name it as their canonical, or give
// each a text of its own.
// $site: the site's name
CALL () {
  MATCH (page:Page {site: $site, indexable: true})
  USING INDEX page:Page(site)
  RETURN page AS address, page
  UNION ALL
  MATCH (copy:Resource {site: $site, state: 'copy', indexable: true})-[:COPY_OF]->(page)
  USING INDEX copy:Resource(site)
  RETURN copy AS address, page
}
WITH address, page
WHERE page.indexable AND page.first_page IS NULL AND page.role <> 'index'
  AND NOT coalesce(page.listing, false)
// Short texts agree by chance.
WITH coalesce(page.same_text, CASE WHEN page.words >= 20 THEN page.content_hash END, page.url)
    AS text,
  collect([address.url, page.title, address.canonical]) AS members, min(page.url) AS first,
  min(page.title) AS name, count(DISTINCT page.content_hash) AS texts
WHERE size(members) > 1
UNWIND members AS member
RETURN member[0] AS url,
  CASE WHEN texts > 1 THEN 'nearly the same text' ELSE 'the same text' END AS problem,
  name AS detail, first AS cause, size(members) AS members, member[1] AS title,
  member[2] AS canonical
