// Which pages do not fit their section? The worst fit comes first.
// Fit is the page's score for its section's domain, as a share of its top score.
// $site: the site's name
// $words = 30: shorter pages are left out
// $ratio = 1.5: so are mixed sections, whose top score is under this many times the second
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
MATCH (section:Section {site: $site})
USING INDEX section:Section(site)
WHERE size([score IN section.scores WHERE score * $ratio > section.score]) <= 1
  AND section.domain IS NOT NULL
WITH section,
  [n IN range(0, size(snapshot.domains) - 1) WHERE snapshot.domains[n] = section.domain][0] AS n
MATCH (section)<-[:IN_SECTION]-(page)
WHERE page.own_domain <> section.domain AND page.words >= $words AND page.score > 0
  AND page.indexable AND page.role = 'content' AND page.first_page IS NULL
  AND NOT coalesce(page.listing, false) AND coalesce(page.clear, true)
RETURN page.url AS url, page.title AS title, page.own_domain AS own_domain,
  section.title AS section_title, section.domain AS section_domain,
  page.scores[n] / page.score AS fit
ORDER BY fit, url
