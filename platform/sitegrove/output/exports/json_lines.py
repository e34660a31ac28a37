"""JSON Lines: a search corpus with an object for each page or chunk."""

from sitegrove.destination import Destination
from sitegrove.output.escaping import json_line
from sitegrove.output.exports.corpus import corpus_table
from sitegrove.output.exports.part import Export


def write(export: Export, destination: Destination) -> None:
    with destination.open() as out:
        for row in corpus_table(export).rows:
            out.write(json_line(row) + b"\n")
