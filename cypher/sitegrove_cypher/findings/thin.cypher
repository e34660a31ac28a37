// Title: Thin pages
// Severity: notice
// Says: {pages} [has|have] under 50 words of [its|their] own.
// Why: Search engines seldom show a page that says so little.
// Fix: Add what a visitor wants to know, merge the page into another, or mark it noindex.
// Needs: html, symptoms
// $site: the site's name
MATCH (page:Page {site: $site, indexable: true, role: 'content', listing: false})
USING INDEX page:Page(site)
// Beside the main text, a page may show a table or a form that is its point.
WHERE page.words < 50 AND page.shown_words < 80 AND page.shown_words <= 2 * page.words + 10
  AND page.first_page IS NULL
  AND NOT (page.words = 0 AND EXISTS { (page)-[{kind: 'FRAME'}]->() })
RETURN page.url AS url, 'little text' AS problem,
  page.words + CASE page.words WHEN 1 THEN ' word: ' ELSE ' words: ' END + page.title AS detail
