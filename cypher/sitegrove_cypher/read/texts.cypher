UNWIND $keys AS key
MATCH (t:Sitegrove {key: key})
RETURN key, t.body AS body
