"""`python -m sitegrove`."""

from sitegrove.cli import main

if __name__ == "__main__":
    main()
