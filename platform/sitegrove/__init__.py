"""Recover the structure of a website and keep it in Neo4j."""
