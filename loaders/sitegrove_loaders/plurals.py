"""Amounts in messages."""


def counted(number: int, noun: str) -> str:
    """Such as "1 page", "1,200 pages" or "2 addresses"."""
    ending = "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending * (number != 1)}"
