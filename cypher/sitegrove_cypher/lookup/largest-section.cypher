// The center of the largest section below the root, or else the root.
MATCH (section:Section {site: $site})
USING INDEX section:Section(site)
WHERE section.url IS NOT NULL
RETURN section.url AS url
ORDER BY section.depth = 0, section.pages DESC, url
LIMIT 1
