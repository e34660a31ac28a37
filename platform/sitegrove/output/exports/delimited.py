"""CSV: a row for each page."""

from sitegrove.output.exports.destination import Destination
from sitegrove.output.exports.part import Export
from sitegrove.output.exports.rows import flat_table
from sitegrove.output.exports.text import write_csv


def write(export: Export, destination: Destination) -> None:
    with destination.open() as out:
        write_csv(out, *flat_table(export.part, export.documents))
