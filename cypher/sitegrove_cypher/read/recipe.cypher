// A site's recipe and its corrections: those from its file, and then those made in Cypher.
OPTIONAL MATCH (s:SitegroveCatalog {entry: 'site ' + $site})
RETURN s.recipe AS recipe, COLLECT {
  MATCH (c:Correction {site: $site}) USING INDEX c:Correction(site)
  WHERE c.verb IS NOT NULL AND c.page IS NOT NULL
  WITH c, c:Sitegrove AS imported
  ORDER BY imported DESC, c.line, c.verb, c.page, c.value
  RETURN {
    verb: coalesce(toStringOrNull(c.verb), ''), page: coalesce(toStringOrNull(c.page), ''),
    value: coalesce(toStringOrNull(c.value), ''), line: toIntegerOrNull(c.line), imported: imported
  }
} AS corrections
