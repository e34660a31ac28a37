// Format 1 indexed the texts themselves. Now sitegrove cuts them into tokens.
DROP INDEX sitegrove_text IF EXISTS;
CREATE FULLTEXT INDEX sitegrove_words IF NOT EXISTS
FOR (x:SitegroveSearched) ON EACH [x._serial, x._language, x._title, x._forms, x._roots]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}
