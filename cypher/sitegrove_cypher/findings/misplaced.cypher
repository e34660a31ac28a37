// Title: Misplaced pages
// Severity: notice
// Says: {pages} [is|are] about another subject than [its|their] section.
// Why: Visitors do not look for them there, and they blur what the section is about.
// Fix: Move each to the section that has its subject, or say with a correction that it belongs.
// Needs: html
// $site: the site's name
// $words = 30: shorter pages are left out
// $ratio = 1.5: so are mixed sections, whose top score is under this many times the second
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
// On a site with one subject, the sections go by something else.
WHERE snapshot.verdict = 'mixed'
CALL () {
  MATCH (section:Section {site: $site})<-[:IN_SECTION]-(page)
  USING INDEX section:Section(site)
  // A place, a month or "Opinion" holds all subjects on purpose, so the name must state one.
  WHERE section.depth > 0 AND section.named_domain = section.domain
    AND page.role = 'content' AND page.own_domain IS NOT NULL
  WITH section, count(page) AS pages, sum(toInteger(page.own_domain = section.domain)) AS fitting
  WHERE pages >= 5 AND fitting >= 0.75 * pages
  WITH section ORDER BY fitting DESC, section.path
  RETURN collect(section) AS by_subject
}
CALL () {
  // include queries/off-topic
}
WITH snapshot.domains AS domains, url, title, own_domain, section_title, section_domain, by_subject,
  [section IN by_subject WHERE section.domain = own_domain | section.path][0] AS home
WHERE home IS NOT NULL
MATCH (page:Page {url: url, site: $site})-[:IN_SECTION]->(section)
USING INDEX page:Page(url)
// Its own text must say next to nothing of the section's subject.
WHERE section IN by_subject AND any(n IN range(0, size(domains) - 1)
  WHERE domains[n] = section_domain AND any(top IN page.own_scores WHERE top > 20 * page.own_scores[n]))
RETURN url, 'about ' + own_domain + ', in a section about ' + section_domain AS problem,
  title + ' is in ' + section_title + ', and fits ' + home AS detail
