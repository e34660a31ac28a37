// Title: hreflang conflicts
// Severity: error
// Says: {pages} [has|have] hreflang links that search engines cannot use.
// Why: Searchers are then sent to a page in another language or for another country.
// Fix: Use codes such as de or en-GB, name only indexable pages in that language, and let each
// translation name all the others.
// Needs: html
// $site: the site's name
MATCH (page:Page {site: $site, indexable: true})
USING INDEX page:Page(site)
UNWIND range(0, size(coalesce(page.hreflangs, [])) - 1) AS n
WITH page, page.hreflangs[n] AS code, page.hreflang_urls[n] AS translation,
  page.hreflang_languages[n] AS language
CALL (page, code, translation, language) {
  UNWIND CASE language WHEN '' THEN ['invalid code'] ELSE [] END AS problem
  RETURN problem, code AS detail
  UNION ALL
  MATCH (other:Page {url: translation, site: $site})
  USING INDEX other:Page(url)
  RETURN CASE
    WHEN NOT other.indexable THEN 'translation not indexable'
    WHEN other <> page AND NOT page.url IN coalesce(other.hreflang_urls, []) THEN 'no return link'
    // A short text, a list of names or a close relative of the language is too uncertain.
    WHEN NOT language IN ['', 'x-default', other.language] AND other.words >= 50
      AND NOT other.listing
      AND none(kin IN [['no', 'nb', 'nn', 'da'], ['bs', 'hr', 'sr'], ['id', 'ms'], ['gl', 'pt']]
        WHERE language IN kin AND other.language IN kin)
      THEN 'wrong language'
  END AS problem, code + ': ' + translation AS detail
  UNION ALL
  MATCH (other:Resource {url: translation, site: $site})
  USING INDEX other:Resource(url)
  RETURN CASE
    WHEN other.broken THEN 'translation failed'
    WHEN other.state = 'redirected' AND language <> 'x-default' THEN 'translation redirected'
    WHEN other.state = 'blocked' AND other.cause IS NULL THEN 'translation blocked'
    WHEN other.state = 'copy' AND NOT other.indexable THEN 'translation not indexable'
  END AS problem, code + ': ' + translation AS detail
}
WITH page, problem, detail, code, translation
WHERE problem IS NOT NULL
RETURN page.url AS url, problem, detail, detail AS cause, code, translation
