// Title: Misplaced pages
// Severity: notice
// Says: {pages} [is|are] about another subject than [its|their] section.
// Why: Visitors do not look for them there, and they blur what the section is about.
// Fix: Move each to the section that has its subject, or say with a correction that it belongs.
// Needs: html
// $site: the site's name
// $words = 30: shorter pages are left out
// $ratio = 1.5: so are mixed sections, whose top score is under this many times the second
CALL () {
  MATCH (section:Section {site: $site})
  USING INDEX section:Section(site)
  WHERE section.depth > 0 AND section.pages >= 3
  WITH section ORDER BY section.score * section.pages DESC, section.path
  WITH section.domain AS domain, collect(section.path)[0] AS path
  RETURN collect([domain, path]) AS homes
}
CALL () {
  // include queries/off-topic
}
WITH url, title, own_domain, section_title, section_domain, fit,
  [home IN homes WHERE home[0] = own_domain | home[1]][0] AS home
WHERE home IS NOT NULL AND fit < 0.25
RETURN url, 'about ' + own_domain + ', in a section about ' + section_domain AS problem,
  title + ' is in ' + section_title + ', and fits ' + home AS detail
