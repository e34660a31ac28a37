"""Parquet: the same corpus as JSON Lines, in typed columns."""

from itertools import islice

from sitegrove.destination import Destination
from sitegrove.output.exports.corpus import corpus_table
from sitegrove.output.exports.part import Export
from sitegrove_loaders.errors import SitegroveError

_GROUP_ROWS = 2000


def write(export: Export, destination: Destination) -> None:
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter
    except ImportError as error:
        raise SitegroveError("Parquet needs pyarrow. Install the `tables` extra.") from error

    table = corpus_table(export)
    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), list: pa.list_(pa.string())}
    schema = pa.schema([(name, types[kind]) for name, kind in table.columns.items()])
    with destination.open() as out, ParquetWriter(out, schema) as writer:
        while rows := list(islice(table.rows, _GROUP_ROWS)):
            writer.write_table(pa.Table.from_pylist(rows, schema))
