// Where do the breadcrumb, the folder and the logical parent differ?
// $site: the site's name
MATCH (page:Page {site: $site})-[:CHILD_OF]->(parent)
WHERE page.trail_parent <> parent.url OR page.folder_parent <> parent.url
RETURN page.url AS url, parent.url AS parent, page.trail_parent AS trail_parent,
  page.folder_parent AS folder_parent
ORDER BY coalesce(trail_parent <> parent, false) DESC, url
