// Title: Repeated titles
// Severity: warning
// Says: {pages} [shares|share] a title with another.
// Why: The title is the headline of a search result, and equal ones cannot be told apart.
// Fix: Give each page a title that says what only it offers.
// $site: the site's name
MATCH (page:Page {site: $site, indexable: true, titled: true})
USING INDEX page:Page(site)
WHERE page.title <> '' AND page.first_page IS NULL
// Translations that name each other may share a title, such as a product's name.
WITH page.title AS title, collect(page) AS namesakes, count(page.hreflangs) > 0 AS translated
WHERE size(namesakes) > 1
UNWIND namesakes AS page
WITH title, CASE WHEN translated THEN page.language END AS language,
  collect(page) AS pages, min(page.url) AS first
WHERE size(pages) > 1
UNWIND pages AS page
RETURN page.url AS url, 'the same title' AS problem, title AS detail, first AS cause,
  size(pages) AS members, page.canonical AS canonical
