// Those from a file are sitegrove's own. The others stay the analyst's.
UNWIND $rows AS row
CREATE (c:Correction {site: row.site, verb: row.verb, page: row.page, value: row.value, line: row.line})
SET c:$(CASE WHEN row.imported THEN ['Sitegrove'] ELSE [] END)
