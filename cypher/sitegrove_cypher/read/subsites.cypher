// A snapshot's sub-sites, the largest first.
MATCH (s:Sitegrove) USING INDEX SEEK s:Sitegrove(key)
WHERE $start <= s.key < $end
WITH s ORDER BY s.pages DESC, s.url
RETURN collect(s {root: s.url, .title, .domain, .second, .ratio, .pages, .reason}) AS rows
