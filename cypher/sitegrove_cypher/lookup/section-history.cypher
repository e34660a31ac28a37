// The size of each top-level section, in each of a site's snapshots.
MATCH (section:Section|PastSection {site: $site, depth: 1})
RETURN section.snapshot AS snapshot, section.url AS url, section.title AS title,
  section.pages AS pages
