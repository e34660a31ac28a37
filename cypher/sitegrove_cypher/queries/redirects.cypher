// Which redirect chains and loops exist, and how many pages link into them?
// $site: the site's name
CALL () {
  // include lookup/redirects
}
RETURN url, status, hops, target,
  CASE WHEN loops THEN 'loop' WHEN fails THEN 'ends in a failure' WHEN hops > 1 THEN 'chain' END
    AS problem,
  size(sources) AS pages,
  reduce(first = sources[0], other IN sources | CASE WHEN other < first THEN other ELSE first END)
    AS example
ORDER BY problem, pages DESC, url
