"""Stored sites as files and text."""
