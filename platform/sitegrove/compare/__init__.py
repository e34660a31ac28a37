"""Two snapshots side by side: what changed, and where each old address should lead."""
