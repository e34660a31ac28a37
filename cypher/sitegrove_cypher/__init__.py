"""The Cypher that sitegrove runs, one statement a file."""
