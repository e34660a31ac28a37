// The pages that match, by their innermost section: how many, and the best few.
CALL db.index.fulltext.queryNodes('sitegrove_text', $lucene) YIELD node, score
WHERE score > 0  // else the analyzer has dropped every word, and only the site matched
MATCH (node)<-[:HAS_TEXT]-(p)-[:IN_SECTION]->(s)
WITH s, p, node, score ORDER BY score DESC, p.key
RETURN s.key AS section, count(*) AS matches,
  collect({url: p.url, title: p.title, score: score, text: node.key})[..$best] AS best
