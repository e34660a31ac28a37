// Which topic forest do the stored trails give by the paper's induction alone?
// A step without a link is known by its parent and its name, and a listing by its first page.
// $site: the site's name
// $support = 1: the fewest pages whose trails must give a topic its parent
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
MATCH (page:Page {site: $site})
USING INDEX page:Page(site)
WHERE page.trail_topics IS NOT NULL
WITH snapshot, page, coalesce(page.first_page, page.url) AS own, page.trail_topics AS urls
// The path ends above the page itself, which has its own address or is the last step and has none.
WITH *, coalesce([n IN range(0, size(urls) - 1) WHERE urls[n] = own][0],
  size(urls) - toInteger(urls[-1] = '')) AS length
WITH *, reduce(path = [], n IN range(0, length - 1) | CASE
  WHEN urls[n] IN [step IN path | step.key] THEN path
  ELSE path + {name: page.trail_names[n], key: CASE urls[n]
    WHEN '' THEN coalesce(path[-1].key, '') + ' > ' + toLower(page.trail_names[n]) ELSE urls[n] END}
END) AS path
WITH page, own, path + CASE WHEN own = page.url THEN [{
  key: own, name: page.trail_names[length], is_page: true, is_root: own = snapshot.root,
  lists: page.role = 'center'
    OR EXISTS { (page)<-[:CHILD_OF]-(later) WHERE later.first_page = own }
}] ELSE [] END AS path
UNWIND range(0, size(path) - 1) AS n
WITH path[n].key AS key, CASE WHEN n > 0 AND NOT coalesce(path[n].is_root, false)
    THEN path[n - 1].key END AS parent,
  count(DISTINCT own) AS support, max(path[n].name) AS name,
  max(path[n].is_page IS NULL OR path[n].lists) AS is_topic
ORDER BY support DESC, parent
WITH key, collect(name)[0] AS name, max(is_topic) AS is_topic,
  collect(CASE WHEN parent IS NOT NULL AND support >= $support
    THEN {parent: parent, support: support} END) AS pairs
WHERE is_topic
WITH collect({key: key, name: name, pairs: pairs}) AS topics
// Only topics with children can close a cycle. Their pairs are taken by weight, unless one would.
WITH topics, COLLECT {
  UNWIND topics AS topic UNWIND topic.pairs AS pair RETURN DISTINCT pair.parent
} AS inner
WITH *, range(0, size(inner) - 1) AS numbers
WITH *, reduce(forest = {taken: [n IN numbers | null], top: numbers}, pair IN COLLECT {
  UNWIND [topic IN topics WHERE topic.key IN inner] AS topic
  UNWIND topic.pairs AS pair
  RETURN pair{.*, child: [n IN numbers WHERE inner[n] = topic.key][0],
    above: [n IN numbers WHERE inner[n] = pair.parent][0]}
  ORDER BY pair.support DESC, pair.parent, topic.key
} | CASE WHEN forest.taken[pair.child] IS NULL AND forest.top[pair.above] <> pair.child THEN {
  taken: [n IN numbers | CASE n WHEN pair.child THEN pair ELSE forest.taken[n] END],
  top: [top IN forest.top | CASE top WHEN pair.child THEN forest.top[pair.above] ELSE top END]
} ELSE forest END).taken AS taken
UNWIND topics AS topic
WITH topic, taken, [n IN numbers WHERE inner[n] = topic.key][0] AS n
WITH topic, CASE WHEN n IS NULL THEN topic.pairs[0] ELSE taken[n] END AS pair
RETURN topic.key AS topic, topic.name AS name, pair.parent AS parent, pair.support AS support,
  size(topic.pairs) - toInteger(pair IS NOT NULL) AS overruled
ORDER BY topic
