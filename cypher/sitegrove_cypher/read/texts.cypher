UNWIND $keys AS key
MATCH (t:Sitegrove {key: key}) USING INDEX SEEK t:Sitegrove(key)
RETURN key, t.body AS body
