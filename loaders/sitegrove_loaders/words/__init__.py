"""What sites call things, in many languages. Parse workers import these: standard library only."""
