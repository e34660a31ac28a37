// The texts, or the chunks of a pack, in a range of keys.
MATCH (x:Sitegrove) USING INDEX SEEK x:Sitegrove(key)
WHERE $start <= x.key < $end
WITH x ORDER BY x.key
RETURN collect(x.body) AS bodies
