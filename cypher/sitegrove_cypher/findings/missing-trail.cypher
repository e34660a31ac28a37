// Title: Missing breadcrumbs
// Severity: notice
// Says: {pages} deep in the site [has|have] no breadcrumb.
// Why: A visitor who comes from a search cannot see where the page lies, or go up.
// Fix: Show a breadcrumb on every page below the top level, and mark it up as a BreadcrumbList.
// Needs: html
// $site: the site's name
MATCH (home:Page {site: $site, tree_depth: 0})
USING INDEX home:Page(site)
MATCH (page:Page {site: $site, indexable: true})
USING INDEX page:Page(site)
// What the home page's menu offers is at the top, wherever the tree has it.
WHERE page.trail_names IS NULL AND page.tree_depth > 1 AND page.first_page IS NULL
  AND page.role IN ['content', 'center'] AND NOT EXISTS { (home)-[:NAV_TO]->(page) }
RETURN page.url AS url, 'no breadcrumb' AS problem, page.title AS detail
