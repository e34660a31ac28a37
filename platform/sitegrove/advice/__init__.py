"""Findings and suggestions, as pure functions (docs/audit.md).

The package cannot be called `audit`: importing it would hide the function `sitegrove.audit`.
"""
