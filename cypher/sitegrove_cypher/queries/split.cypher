// How would the sections split into sub-sites with other thresholds?
// $site: the site's name
// $verdict_floor = null: the least top score of a single subject; null takes the site's own setting
// $verdict_ratio = null: the least top / second
// $verdict_share = null: the least top / the sum of all scores
// $split_depth = null: the deepest level to cut at
// $subsite_pages = null: the least pages of a sub-site
// $subsite_words = null: the least weight of a sub-site
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
WITH snapshot, coalesce($subsite_pages, snapshot.subsite_pages) AS least_pages,
  coalesce($verdict_floor, snapshot.verdict_floor) AS floor
MATCH (section:Section {site: $site})
USING INDEX section:Section(site)
WHERE section.depth <= coalesce($split_depth, snapshot.split_depth) + 1
  AND (section.depth = 0 OR section.pages >= least_pages)
WITH *, [n IN range(0, size(section.scores) - 1) WHERE section.scores[n] = section.score][0] AS n
CALL (section, n) {
  MATCH (section)<-[:PART_OF*0..]-()<-[:IN_SECTION]-(page)
  WITH page, coalesce(page.start_scores, page.own_scores) AS scores
  RETURN sum(page.weight) AS weight, count(CASE WHEN page.weight > 0 AND scores[n] > 0
    AND all(score IN scores WHERE score <= scores[n]) THEN 1 END) AS backing
}
WITH * WHERE section.depth = 0 OR weight >= coalesce($subsite_words, snapshot.subsite_words)
WITH *, reduce(best = [0.0, 0.0, 0.0], score IN section.scores | CASE
  WHEN score > best[0] THEN [score, best[0]] WHEN score > best[1] THEN [best[0], score]
  ELSE best[..2] END + (best[2] + score)) AS best
WITH *, best[0] AS top, best[1] AS second, best[2] AS total
WITH *, top > 0 AND top >= floor AS known
WITH *, known AND top > second AND top >= coalesce($verdict_ratio, snapshot.verdict_ratio) * second
  AND top >= coalesce($verdict_share, snapshot.verdict_share, 0) * total AS single
OPTIONAL MATCH (section)-[:PART_OF]->(parent)
WITH snapshot, least_pages, parent, count(CASE WHEN known AND NOT single THEN 1 END) AS mixed, collect({
  section: section, single: single, weight: weight, backing: backing, top: top, total: total,
  ratio: CASE WHEN top < 1000 * second THEN top / second ELSE 1000.0 END
}) AS siblings
// Among mixed siblings, as in a division by place or time, a single subject may be chance.
WITH *, mixed >= 3 AND mixed >= size(siblings) / 2.0 AS by_chance
UNWIND siblings AS it
WITH snapshot, least_pages, collect(it {.*, parent, by_chance}) AS judged
WITH snapshot, least_pages, [it IN judged WHERE it.parent IS NULL][0] AS root,
  [it IN judged WHERE it.single AND it.parent IS NOT NULL] AS singles
// A section is mixed after all if a fifth of it lies in subsections on other subjects.
WITH root, [it IN singles
  WHERE it.section.depth <= coalesce($split_depth, snapshot.split_depth)
    AND (it.backing >= 3 OR it.backing >= least_pages)
    AND (it.section.named_domain = it.section.domain OR NOT coalesce(it.section.catch_all, false)
      AND NOT (it.by_chance AND it.top < coalesce(snapshot.clear_share, 0) * it.total)
      AND 0.2 * it.weight > reduce(sum = 0.0, below IN singles | sum + CASE
        WHEN below.parent = it.section AND below.section.domain <> it.section.domain
        THEN below.weight ELSE 0.0 END))
] AS singles
WITH root, singles, [it IN singles | it.section] AS sections
WITH root, COLLECT {
  UNWIND singles AS it
  WITH it, it.section AS section
  WHERE NOT EXISTS { (section)-[:PART_OF*]->(above) WHERE above IN sections }
  RETURN it
} AS highest
// A site with a single subject splits only if it has whole channels on others.
WITH *, [it IN highest WHERE it.section.domain <> root.section.domain] AS others
WHERE NOT root.single OR any(it IN others WHERE it.section.domain <> others[0].section.domain)
  AND reduce(sum = 0.0, it IN others | sum + it.weight) >= 0.2 * root.weight
UNWIND highest AS it
RETURN it.section.url AS root, it.section.title AS title, it.section.domain AS domain,
  it.ratio AS ratio, it.section.pages AS pages
ORDER BY pages DESC, root
