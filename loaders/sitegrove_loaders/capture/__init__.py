"""Records to a Capture: the facts of one site, ready for analysis."""
