// Title: Repeated headings
// Severity: notice
// Says: {pages} [shares|share] a main heading with another.
// Why: The h1 tells visitors and search engines what the page is, and these say the same.
// Fix: Make each page's own subject its first h1, and not the site's name or logo.
// Needs: headings
// $site: the site's name
MATCH (page:Page {site: $site, indexable: true})
USING INDEX page:Page(site)
WHERE page.h1 <> '' AND page.first_page IS NULL
WITH page.h1 AS text, page.language AS language, collect(page.url) AS urls,
  count(DISTINCT page.title) AS titles, count(DISTINCT coalesce(page.same_text, page.url)) AS texts
// Where the pages also share their title or their text, that is the finding.
WHERE titles > 1 AND texts > 1
UNWIND urls AS url
RETURN url, 'the same heading' AS problem, text AS detail, text AS cause,
  size(urls) AS members
