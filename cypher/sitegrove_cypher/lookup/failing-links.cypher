// Each link to an address that fails, under the address that the page has written.
MATCH (resource:Resource {site: $site, state: 'failed'})<-[link:LINKS_TO|NAV_TO]-(source:Page)
USING INDEX resource:Resource(site)
RETURN coalesce(link.via, resource.url) AS url, resource, link, source
