// Where does the site split, and on which subjects?
// $site: the site's name
MATCH (subsite:SubSite {site: $site})
RETURN subsite.url AS url, subsite.title AS title, subsite.domain AS domain,
  subsite.ratio AS ratio, subsite.pages AS pages, subsite.reason AS reason
ORDER BY pages DESC, url
