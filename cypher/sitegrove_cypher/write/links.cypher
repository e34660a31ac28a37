// Most of a load. Links come as columns, and each end is looked up once a batch:
// $sources and $targets are places in $ends, which is sorted.
UNWIND $ends AS key
MATCH (x:Sitegrove {key: key}) USING INDEX SEEK x:Sitegrove(key)
WITH x ORDER BY key
WITH collect(x) AS ends
UNWIND range(0, size($sources) - 1) AS i
WITH i, ends[$sources[i]] AS source, ends[$targets[i]] AS target
CREATE (source)-[:$($type) {
  count: $counts[i],
  kind: $kind_names[$kinds[i]],
  position: $position_names[$positions[i]],
  anchor: $anchor_texts[$anchors[i]]
}]->(target)
