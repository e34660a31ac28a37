// Replaces what a site remembers.
MATCH (s:SitegroveCatalog {entry: 'site ' + $site})
SET s.recipe = $recipe
