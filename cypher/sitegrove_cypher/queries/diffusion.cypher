// What would each page's scores be after one round of diffusion and merge, with other weights?
// $site: the site's name
// $url = null: only this page
// $downward_weight = null: what a link of this kind carries; null takes the site's own setting
// $upward_weight = null: likewise
// $horizontal_weight = null: likewise
// $crosswise_weight = null: likewise
// $frame_weight = null: likewise
// $template_weight = null: multiplies the weight of a template link
// $section_weight = null: what a page's section counts for among its neighbours
// $merge_share = null: the share of what a page received, against its own vector
// $page_share = null: a page whose top score has a smaller share is unknown
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
WITH snapshot, range(0, size(snapshot.domains) - 1) AS domains, {
  DOWNWARD: coalesce($downward_weight, snapshot.downward_weight),
  UPWARD: coalesce($upward_weight, snapshot.upward_weight),
  HORIZONTAL: coalesce($horizontal_weight, snapshot.horizontal_weight),
  CROSSWISE: coalesce($crosswise_weight, snapshot.crosswise_weight),
  FRAME: coalesce($frame_weight, snapshot.frame_weight)
} AS by_kind, coalesce($template_weight, snapshot.template_weight) AS by_template
MATCH (section:Section {site: $site})<-[:IN_SECTION]-(page)
USING INDEX section:Section(site)
WHERE page.url = coalesce($url, page.url)
WITH snapshot, domains, by_kind, by_template, section, collect(page) AS pages
CALL (snapshot, domains, section) {
  MATCH (section)<-[:PART_OF*0..]-()<-[:IN_SECTION]-(member)
  WITH member.weight AS weight, coalesce(member.start_scores, member.own_scores) AS scores
  WITH sum(weight) AS whole,
    collect(CASE WHEN any(score IN scores WHERE score > 0) THEN [weight, scores] END) AS read
  WITH *, reduce(sum = 0.0, vote IN read | sum + vote[0]) AS covered
  WITH [n IN domains | CASE WHEN covered > 0 AND covered >= snapshot.verdict_coverage * whole
    THEN reduce(sum = 0.0, vote IN read | sum + vote[0] * vote[1][n]) / whole ELSE 0.0 END] AS mean
  WITH mean, coalesce($page_share, snapshot.page_share, 0)
    * reduce(sum = 0.0, score IN mean | sum + score) AS least
  RETURN CASE WHEN any(score IN mean WHERE score >= least)
    THEN [[coalesce($section_weight, snapshot.section_weight), mean]] ELSE [] END AS around
}
UNWIND pages AS page
WITH *, coalesce(page.start_scores, page.own_scores) AS own
// Each vote is a weight and a vector. Index and reference pages pass nothing on.
WITH *, around + COLLECT {
  MATCH (page)-[link:LINKS_TO]-(other:Page) WHERE other.role IN ['center', 'content']
  RETURN [by_kind[link.kind], coalesce(other.start_scores, other.own_scores)] AS vote
  UNION ALL
  UNWIND CASE WHEN by_template > 0 THEN [page] ELSE [] END AS linked
  MATCH (linked)-[link:NAV_TO]-(other:Page) WHERE other.role IN ['center', 'content']
  RETURN [by_template * by_kind[link.kind], coalesce(other.start_scores, other.own_scores)] AS vote
} + [[1.0, own]] AS votes
WITH snapshot, domains, page, own,
  [vote IN votes WHERE any(score IN vote[1] WHERE score > 0)] AS votes,
  CASE WHEN page.held THEN 0.0 WHEN none(score IN own WHERE score > 0) THEN 1.0
    ELSE coalesce($merge_share, snapshot.merge_share) END AS share
WITH *, reduce(sum = 0.0, vote IN votes | sum + vote[0]) AS total
WITH snapshot, domains, page, [n IN domains | (1 - share) * own[n] + CASE WHEN total > 0
  THEN share * reduce(sum = 0.0, vote IN votes | sum + vote[0] * vote[1][n]) / total ELSE 0.0 END
] AS scores
WITH *, reduce(top = 0, n IN domains | CASE WHEN scores[n] > scores[top] THEN n ELSE top END) AS top
WITH *, scores[top] > 0 AND (coalesce(page.held, false) OR scores[top] >=
  coalesce($page_share, snapshot.page_share, 0) * reduce(sum = 0.0, score IN scores | sum + score)
) AS known
RETURN page.url AS url, page.title AS title, page.own_domain AS own_domain,
  CASE WHEN known THEN snapshot.domains[top] END AS domain,
  CASE WHEN known THEN scores[top] END AS score, page.domain AS stored_domain,
  [score IN scores | CASE WHEN known THEN score ELSE 0.0 END] AS scores
ORDER BY url
