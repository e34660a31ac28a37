// Which valuable pages are many clicks deep? Search clicks rank them, and then PageRank.
// $site: the site's name
// $depth = 3: pages more clicks than this from the home page are listed
// $search = {}: Search Console's figures by URL
CALL () {
  // include findings/buried
}
RETURN url, title, click_depth, content_depth, pagerank, $search[url].clicks AS clicks
ORDER BY coalesce(clicks, 0) DESC, pagerank DESC, url
