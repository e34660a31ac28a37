"""How likely each new page is to be an old page's successor, by words, links and place."""
