// Where does the site split, and on which subjects?
// $site: the site's name
MATCH (subsite:SubSite {site: $site})
USING INDEX subsite:SubSite(site)
RETURN subsite.url AS root, subsite.title AS title, subsite.domain AS domain,
  subsite.ratio AS ratio, subsite.pages AS pages, subsite.reason AS reason,
  subsite.second AS second
ORDER BY pages DESC, root
