"""The command line: arguments in, text out. Parse workers import this, so it stays bare."""


def main() -> None:
    from sitegrove.cli.program import run

    run()
