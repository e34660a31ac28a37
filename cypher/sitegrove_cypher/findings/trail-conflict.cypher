// Title: Broken breadcrumbs
// Severity: error
// Says: {pages} [has|have] a breadcrumb with a step that fails.
// Why: Visitors who go up land on an error, and search results may show the broken trail.
// Fix: Restore or redirect the step's page, or take it out of the trail.
// Needs: answers
// $site: the site's name
MATCH (page:Page {site: $site})
USING INDEX page:Page(site)
UNWIND page.trail_urls AS step
WITH step, collect(DISTINCT page) AS pages
MATCH (resource:Resource {url: step, site: $site})
USING INDEX resource:Resource(url)
WHERE EXISTS { (resource)-[:REDIRECTS_TO*0..]->(end WHERE end.broken) }
UNWIND pages AS page
RETURN page.url AS url, 'a step fails' AS problem, step AS detail, step AS cause
