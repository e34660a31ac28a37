// Which redirect chains and loops exist, and how many pages link into them?
// $site: the site's name
CALL () {
  // include lookup/redirects
}
RETURN url, status, hops, target,
  CASE WHEN loops THEN 'loop' WHEN fails THEN 'ends in a failure' WHEN hops > 1 THEN 'chain' END
    AS problem,
  size(sources) AS pages, COLLECT { UNWIND sources AS source RETURN min(source) }[0] AS example
ORDER BY problem, pages DESC, url
