// Title: Missing descriptions
// Severity: notice
// Says: {pages} [has|have] no meta description.
// Why: Search results and shared links then show whichever words the engine picks.
// Fix: Add a meta description of a sentence or two, first to the pages with most visitors.
// Needs: descriptions
// $site: the site's name
MATCH (page:Page {site: $site, indexable: true})
USING INDEX page:Page(site)
WHERE (coalesce(page.description, '') = '' OR NOT page.described) AND page.first_page IS NULL
RETURN page.url AS url, 'no description' AS problem, page.title AS detail
