// Which pages share their main text or their title? A row for each, with its group's first page.
// $site: the site's name
CALL () {
  CALL () {
    // include findings/duplicate
  }
  RETURN 'text' AS same, members, cause, url, title, canonical
  UNION ALL
  CALL () {
    // include findings/duplicate-title
  }
  RETURN 'title' AS same, members, cause, url, detail AS title, canonical
}
RETURN same, members AS pages, cause AS first, url, title, canonical
ORDER BY same, pages DESC, first, url
