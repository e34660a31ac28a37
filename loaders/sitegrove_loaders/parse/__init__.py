"""Bytes to a Page."""
