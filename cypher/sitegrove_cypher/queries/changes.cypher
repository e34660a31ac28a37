// What changed on each page since an earlier snapshot? The rows are those of `sitegrove diff`.
// $site: the site's name
// $since = null: a date such as 2025-03-01, to compare with the site as it was then; by default, the snapshot before the current one
// $comparison = []: the changes, which sitegrove works out and passes in
UNWIND $comparison AS row
RETURN row.change AS change, row.url AS url, row.old_url AS old_url, row.parent AS parent,
  row.old_parent AS old_parent, row.click_depth AS click_depth,
  row.old_click_depth AS old_click_depth, row.field AS field, row.old AS old, row.new AS new
ORDER BY change, field, url, old_url
