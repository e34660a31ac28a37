"""The two tables of Gephi's spreadsheet import: `NAME-nodes.csv` and `NAME-edges.csv`."""

from collections.abc import Iterable

from sitegrove.destination import Destination
from sitegrove.output.escaping import write_csv
from sitegrove.output.exports.network import Network
from sitegrove.output.exports.part import Export


def write(export: Export, destination: Destination) -> None:
    network = Network(export)
    with destination.open("-nodes") as out:
        _, *others = columns = list(network.node_columns)
        nodes = ((identity, *map(row.get, columns)) for identity, row in network.nodes())
        write_csv(out, ["Id", "Label", *others], map(_escaped, nodes))
    with destination.open("-edges") as out:
        _, *others = network.edge_columns
        edges = ((a, b, "Directed", *row.values()) for a, b, row in network.edges())
        write_csv(out, ["Source", "Target", "Type", "Weight", *others], map(_escaped, edges))


def _escaped(row: Iterable[object]) -> list[object]:
    """Gephi reads a backslash as an escape, inside quotes too."""
    return [cell.replace("\\", "\\\\") if isinstance(cell, str) else cell for cell in row]
