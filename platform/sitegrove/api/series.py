"""Which snapshots a run makes of an archive that spans years."""

from __future__ import annotations

from pathlib import Path

from sitegrove.api.connect import open_store
from sitegrove.store.catalog import stored_entries
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.records import Progress
from sitegrove_loaders.sources import SourceOptions, archive_in


def readings_of(
    site: str,
    located: str | list[Path],
    whole: SourceOptions,
    every: str | None,
    progress: Progress,
) -> list[SourceOptions]:
    """How to read each snapshot, oldest first: the periods that a site lacks, and the newest."""
    if every is None:
        return [whole]
    from sitegrove_loaders.sources.archive.series import read_every  # it brings every reader

    period = read_every(every)
    if isinstance(located, str) or not (archive := archive_in(located)):
        raise SourceError("The source is no web archive: leave out --every.")
    progress("Indexing the archive")
    *past, (_, newest) = archive.series(whole, period)
    with open_store(progress) as store:
        stored = {entry.info.taken_at for entry in stored_entries(store.database, site)}
    return [*(reading for taken_at, reading in past if taken_at not in stored), newest]
