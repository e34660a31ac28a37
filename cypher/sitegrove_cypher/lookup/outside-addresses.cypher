// The addresses on other sites that pages link to, by host. The most linked come first.
MATCH (host:Host {site: $site})<-[link:LINKS_TO|NAV_TO]-()
USING INDEX host:Host(site)
UNWIND link.urls AS url
WITH host, url, count(*) AS links
ORDER BY links DESC, url
RETURN host.name AS host, collect(url) AS urls
