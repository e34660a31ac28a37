// Where should each old address lead? The rows are those of `sitegrove diff --redirects`.
// $site: the site's name
// $old_site = null: the name of the old site; by default, this site's snapshot before the current one
// $comparison = []: the map, which sitegrove works out and passes in
UNWIND $comparison AS row
RETURN row.old_url AS old_url, row.new_url AS new_url, row.evidence AS evidence,
  row.title AS title, row.confidence AS confidence, row.candidates AS candidates
ORDER BY old_url
