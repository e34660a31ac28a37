// Title: Missing headings
// Severity: notice
// Says: {pages} [has|have] no main heading.
// Why: Screen readers and search engines take the h1 for the page's subject.
// Fix: Mark each page's headline as an h1.
// Needs: headings
// $site: the site's name
MATCH (page:Page {site: $site, indexable: true, h1: ''})
USING INDEX page:Page(site)
// A frameset has no text of its own.
WHERE page.first_page IS NULL
  AND NOT (page.words = 0 AND EXISTS { (page)-[{kind: 'FRAME'}]->() })
RETURN page.url AS url, 'no h1' AS problem, page.title AS detail
