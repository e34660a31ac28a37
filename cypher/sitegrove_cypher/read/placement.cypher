// One page of a site, with its parent, the reasons for that, and the sections above it.
MATCH (p:Page {url: $url}) USING INDEX p:Page(url)
WHERE $start <= p.key < $end
OPTIONAL MATCH (p)-[c:CHILD_OF]->(parent:Sitegrove)
OPTIONAL MATCH (other:Page {url: c.runner_up}) USING INDEX other:Page(url)
WHERE $start <= other.key < $end
RETURN collect(p {.url, .title, .role, .unlinked, .domain, .subsite, .trail_names, .trail_urls,
  parent: parent.url, parent_title: parent.title, confidence: c.confidence, evidence: c.evidence,
  runner_up: c.runner_up, runner_up_title: other.title,
  path: COLLECT {
    MATCH (p)-[:IN_SECTION]->()-[:PART_OF*0..32]->(s:Sitegrove)
    WHERE s.depth > 0 AND NOT (s)-[:HEADED_BY]->(p)
    RETURN s.title ORDER BY s.depth
  }}) AS rows
