// Title: Translations without hreflang
// Severity: warning
// Says: The site has several languages, and {pages} [does|do] not name [its|their] translations.
// Why: Without hreflang links, search engines may show a searcher the wrong language.
// Fix: Let each page name itself and its translations with link rel="alternate" hreflang="…".
// Needs: html
// $site: the site's name
MATCH (page:Page {site: $site, indexable: true})
USING INDEX page:Page(site)
WITH page.language AS language, collect(page) AS pages
ORDER BY size(pages) DESC, language
WITH collect(language)[0] AS main, collect(pages) AS languages
UNWIND languages AS pages
UNWIND pages AS page
WITH page, main, size(pages) AS in_language
WHERE page.hreflangs IS NULL AND page.first_page IS NULL AND in_language >= 3
  AND (EXISTS { (page)-[:TRANSLATION_OF]-(twin WHERE twin.indexable) }
    OR page.language <> main AND page.url CONTAINS '/' + page.language + '/')
RETURN page.url AS url, 'no hreflang' AS problem, 'Pages in ' + page.language AS detail,
  page.language AS cause
