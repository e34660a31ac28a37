// Puts texts into the full-text index. A row is a text's key, its language and its tokens.
UNWIND $rows AS row
MATCH (t:Sitegrove {key: row[0]}) USING INDEX SEEK t:Sitegrove(key)
SET t._serial = toString($serial), t._language = row[1], t._title = row[2], t._forms = row[3],
  t._roots = row[4], t:SitegroveSearched
