// Where do links, the sitemap, canonical addresses and robots rules conflict?
// $site: the site's name
WITH EXISTS {
  MATCH (listed:Page {site: $site, in_sitemap: true})
  USING INDEX listed:Page(site)
} AS has_sitemap
CALL (has_sitemap) {
  MATCH (page:Page {site: $site})
  USING INDEX page:Page(site)
  WITH page, has_sitemap, coalesce(page.canonical <> page.url, false) AS is_copy
  UNWIND [
    CASE WHEN page.noindex AND is_copy THEN 'noindex, but has a canonical' END,
    CASE WHEN has_sitemap AND page.indexable AND NOT page.in_sitemap
      THEN 'indexable, but not in the sitemap' END,
    CASE WHEN page.indexable AND NOT page.unlinked AND page.tree_depth > 0
      AND NOT EXISTS { ()-[link:LINKS_TO|NAV_TO WHERE link.nofollow IS NULL]->(page) }
      THEN 'indexable, but every link to it is nofollow' END
  ] AS problem
  WITH page, is_copy, problem
  WHERE problem IS NOT NULL
  RETURN problem, page.url AS url, CASE WHEN is_copy THEN page.canonical END AS canonical
  UNION ALL
  CALL () {
    // include findings/canonical-conflict
  }
  RETURN problem, url, detail AS canonical
  UNION ALL
  CALL () {
    // include findings/sitemap-conflict
  }
  RETURN problem, url, canonical
  UNION ALL
  MATCH (resource:Resource {site: $site, state: 'blocked'})
  USING INDEX resource:Resource(site)
  WHERE resource.cause IS NULL AND EXISTS { ()-[:LINKS_TO]->(resource) }
  RETURN 'blocked, but linked from content' AS problem, resource.url AS url, null AS canonical
}
RETURN problem, url, canonical
ORDER BY problem, url
