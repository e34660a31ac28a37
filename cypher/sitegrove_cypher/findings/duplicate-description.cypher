// Title: Repeated descriptions
// Severity: notice
// Says: {pages} [shares|share] a description with another.
// Why: Search engines replace a description that does not fit the page with words of their own.
// Fix: Write a description for each page, or let the template make one from the page's text.
// Needs: descriptions
// $site: the site's name
MATCH (page:Page {site: $site, indexable: true})
USING INDEX page:Page(site)
WHERE page.description <> '' AND page.described IS NULL AND page.first_page IS NULL
WITH page.description AS text, page.language AS language, collect(page.url) AS urls,
  count(DISTINCT page.title) AS titles, count(DISTINCT coalesce(page.same_text, page.url)) AS texts
// Where the pages also share their title or their text, that is the finding.
WHERE titles > 1 AND texts > 1
UNWIND urls AS url
RETURN url, 'the same description' AS problem, text AS detail, text AS cause,
  size(urls) AS members
