// Title: Buried pages
// Severity: warning
// Says: {pages} [lies|lie] more than three clicks from the home page, tags and archives aside.
// Why: Few visitors click that far, and search engines come by less often.
// Fix: Link to the best of them from their section's page or from related pages, or split long
// listings into subsections.
// Needs: links, completeness
// $site: the site's name
// $depth = 3: pages more clicks than this from the home page are listed
// $search = {}: Search Console's figures by URL
MATCH (page:Page {site: $site, indexable: true})
USING INDEX page:Page(site)
WHERE page.click_depth > $depth
  // Tags, archives and later pages are there to lead on, and a stub offers nothing,
  // unless searchers come to them.
  AND ($search[page.url].clicks > 0 OR page.first_page IS NULL AND (page.role = 'center'
    OR page.role = 'content' AND NOT coalesce(page.listing, false)
      AND coalesce(page.shown_words, page.words) >= 8))
RETURN page.url AS url, 'many clicks deep' AS problem,
  page.click_depth + ' clicks: ' + page.title AS detail, page.title AS title,
  page.click_depth AS click_depth, page.content_depth AS content_depth, page.pagerank AS pagerank
