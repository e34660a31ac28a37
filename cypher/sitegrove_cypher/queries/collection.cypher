// Which sites cover a subject, and which other stored sites does each link to? A row a snapshot.
// $site = null: only this site, and those that link to it
// $domain = null: the subject to score and rank by; by default, each snapshot's own
CALL () {
  MATCH (site:Site)
  WHERE site.name IS NOT NULL
  WITH DISTINCT site
  MATCH (site)-[:HAS]->(snapshot)
  WHERE snapshot:Sitegrove
  // A backup that is restored under another name has the same ids.
  RETURN [snapshot.site, snapshot.id] AS id, snapshot, null AS linked
  UNION ALL
  MATCH (other:Site)
  WHERE other.name IS NOT NULL AND other:Sitegrove
  UNWIND ['', 'www.'] AS www
  MATCH (host:Host|PastHost {name: www + other._host})
  WITH DISTINCT other, www + other._folder AS folder, host
  WHERE host.site <> other.name AND EXISTS {
    (host)<-[link:LINKS_TO|NAV_TO]-()
    WHERE any(url IN link.urls WHERE split(url, '://')[1] + '/' STARTS WITH folder)
  }
  RETURN [host.site, host.snapshot] AS id, null AS snapshot, other.name AS linked
}
WITH id, snapshot, linked ORDER BY linked
WITH id, collect(snapshot)[0] AS snapshot, collect(DISTINCT linked) AS links_to
WHERE snapshot IS NOT NULL AND ($site IS NULL OR snapshot.site = $site OR $site IN links_to)
RETURN snapshot.site AS site, snapshot.taken_at AS taken_at, snapshot.pages AS pages,
  snapshot.verdict AS verdict, snapshot.domain AS domain,
  [n IN range(0, size(snapshot.domains) - 1)
    WHERE snapshot.domains[n] = coalesce($domain, snapshot.domain) | snapshot.scores[n]][0] AS score,
  links_to
ORDER BY CASE WHEN $domain IS NOT NULL THEN -score END, site, taken_at
