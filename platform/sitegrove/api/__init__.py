"""The verbs, and the only place where loaders, analysis, store and server meet."""
