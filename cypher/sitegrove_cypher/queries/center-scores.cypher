// Which pages look like centers by the paper's features: links, text length, file name and position?
// $site: the site's name
// $least = 3.0: the lowest score to list
// $center_links_weight = null: of the links to lower pages; null takes the site's own setting
// $center_brevity_weight = null: of having little text beside those links
// $center_name_weight = null: of a name such as index.html, or a closing slash
// $center_position_weight = null: of being few clicks from the home page
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
MATCH (page:Page {site: $site})
USING INDEX page:Page(site)
WITH snapshot, page, coalesce(page.click_depth, snapshot.pages) AS clicks,
  page.url =~ '(?i)([^?]*/(index|default)[.](s?html?|xhtml|php|aspx?|jsp|cfm)|.*/)' AS named
WITH *, COUNT {
  (page)-[link:LINKS_TO]->(below:Page)
  WHERE link.kind = 'DOWNWARD' OR coalesce(below.click_depth, snapshot.pages) > clicks
} AS lower
WITH *, coalesce($center_links_weight, snapshot.center_links_weight) * log(1 + lower)
  + coalesce($center_brevity_weight, snapshot.center_brevity_weight)
    * lower / (1 + lower + page.words / 20.0)
  + coalesce($center_name_weight, snapshot.center_name_weight) * toInteger(named)
  + coalesce($center_position_weight, snapshot.center_position_weight) / (1.0 + clicks) AS score
WHERE score >= $least
RETURN page.url AS url, page.title AS title, score, lower, page.link_counts[0] AS downward,
  page.link_counts[1] AS upward, page.link_counts[2] AS horizontal,
  page.link_counts[3] AS crosswise, page.link_counts[4] AS outward, page.words AS words, named,
  page.click_depth AS click_depth, page.role AS role
ORDER BY score DESC, url
