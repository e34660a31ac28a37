// What the full-text index takes from a range of pages. 'und' is the code of an unknown language.
MATCH (p:Sitegrove)-[:HAS_TEXT]->(t) USING INDEX SEEK p:Sitegrove(key)
WHERE $start <= p.key < $end
RETURN t.key AS key, coalesce(p.title, '') AS title, coalesce(t.body, '') AS body,
  coalesce(p.language, 'und') AS language
