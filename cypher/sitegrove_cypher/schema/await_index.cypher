// Until the index of keys is online, every statement of the store would scan the database.
CALL db.awaitIndex($name, 600)
