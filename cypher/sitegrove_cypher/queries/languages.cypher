// Which pages lack a translation or a return link? It reads their hreflang links.
// $site: the site's name
CALL () {
  MATCH (page:Page {site: $site})
  USING INDEX page:Page(site)
  UNWIND range(0, size(coalesce(page.hreflangs, [])) - 1) AS n
  WITH page, n
  WHERE NOT page.hreflang_languages[n] IN ['', 'x-default']
  WITH collect(DISTINCT toLower(page.hreflangs[n])) AS languages
  MATCH (page:Page {site: $site, indexable: true})
  USING INDEX page:Page(site)
  UNWIND languages AS language
  WITH page, language
  WHERE NOT language IN [tag IN coalesce(page.hreflangs, []) | toLower(tag)]
    // A page that does not list itself is still in its own language.
    AND (page.url IN coalesce(page.hreflang_urls, [])
      OR split(language, '-')[0] <> coalesce(page.language, ''))
  RETURN page.url AS url, 'no translation' AS problem, language, null AS translation
  UNION ALL
  CALL () {
    // include findings/hreflang-conflict
  }
  RETURN url, problem, code AS language, translation
}
RETURN url, problem, language, translation
ORDER BY problem DESC, url, language
