// Removes a site's next corrections: those from its file, or with $all the analysts' too.
MATCH (c:Correction {site: $site}) USING INDEX c:Correction(site)
WHERE c:Sitegrove OR $all AND c.verb IS NOT NULL AND c.page IS NOT NULL
WITH c LIMIT $limit
DETACH DELETE c
RETURN count(*) AS done
