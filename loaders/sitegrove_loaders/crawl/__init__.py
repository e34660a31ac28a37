"""A live site to records: fetching, robots.txt, the frontier and the journal."""
