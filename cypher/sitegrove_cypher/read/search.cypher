// The pages that match, by their innermost section: how many, and the best few.
UNWIND $queries AS lucene
CALL db.index.fulltext.queryNodes('sitegrove_words', lucene) YIELD node, score
MATCH (node)<-[:HAS_TEXT]-(p)-[:IN_SECTION]->(s)
WITH s, p, node, score, coalesce(p.published, p.modified) AS date
WHERE ($subject IS NULL OR p.domain = $subject) AND ($days IS NULL OR $days[0] <= date <= $days[1])
WITH * ORDER BY score DESC, p.key
RETURN toInteger(node._serial) AS serial, s.key AS section, count(*) AS matches,
  collect(p {.url, .title, .language, .domain, date, score, text: node.key})[..$best] AS best
