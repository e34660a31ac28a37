// The page at exactly this address.
MATCH (start:Page {site: $site, url: $url})
USING INDEX start:Page(url)
RETURN start.url AS url
