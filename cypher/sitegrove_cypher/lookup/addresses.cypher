// Every address that a site knows, with the other addresses of its pages.
MATCH (page:Page {site: $site})
RETURN collect([page.url] + coalesce(page.aliases, [])) AS addresses
UNION ALL
MATCH (resource:Resource {site: $site})
RETURN collect([resource.url]) AS addresses
