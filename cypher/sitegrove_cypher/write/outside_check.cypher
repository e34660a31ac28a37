// Note on each host which of the linked addresses were gone.
MATCH (host:Host {site: $site, snapshot: $snapshot})
USING INDEX host:Host(site)
WITH host, $gone[host.name] AS gone
SET host.checked_at = $checked_at, host.broken_urls = [pair IN gone | pair[0]],
  host.broken_reasons = [pair IN gone | pair[1]]
