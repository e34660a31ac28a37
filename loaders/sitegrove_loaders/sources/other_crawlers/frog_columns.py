"""The headers of Screaming Frog's tables, which are in the language of its interface."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from sitegrove_loaders.errors import SitegroveWarning, SourceError
from sitegrove_loaders.tables import (
    Columns,
    Row,
    has_columns,
    header_key,
    named_header,
    read_rows,
)

# Today's English headers, with older ones, and French, Spanish, German and Italian ones.
COLUMNS: Columns = {
    "Address": ("Adresse", "Dirección", "Indirizzo"),
    "Content Type": (
        "Content", "Type de contenu", "Tipo de contenido", "Inhaltstyp", "Tipo di contenuto",
    ),
    "Status Code": ("Code HTTP", "Code de statut", "Código de respuesta", "Codice di stato"),
    "Status": ("Statut", "Respuesta", "Stato"),
    "Title 1": ("Título 1", "Titel 1", "Titolo 1"),
    "Meta Description 1": ("Meta-Beschreibung 1", "Meta descrizione 1"),
    "H1-1": (),
    "H1-2": (),
    "H2-1": (),
    "H2-2": (),
    "Meta Robots 1": (),
    "X-Robots-Tag 1": ("Balise X-Robots 1",),
    "Canonical Link Element 1": (
        "Élément de lien en version canonique 1", "Elemento de enlace canónico 1",
        "Kanonisches Link-Element 1", "Elemento link canonico 1",
    ),
    'rel="next" 1': (),
    'rel="prev" 1': (),
    "Redirect URL": (
        "Redirect URI", "URL de redirection", "URL de redirección", "Umleitungs-URL",
        "Weiterleitungs-URL", "URL di reindirizzamento",
    ),
    "Language": ("Langue", "Idioma", "Sprache", "Lingua"),
    "Crawl Depth": (
        "Level", "Crawl profondeur", "Nivel de profundidad", "Crawltiefe",
        "Profondità di scansione",
    ),
    "Crawl Timestamp": (
        "Horodatage du crawl", "Marca de tiempo del rastreo", "Crawl-Zeitstempel",
        "Timestamp della scansione",
    ),
    "Type": ("Tipo", "Typ"),
    "Source": ("From", "Fuente", "Quelle", "Fonte"),
    "Destination": ("To", "Destino", "Ziel", "Destinazione"),
    "Anchor": ("Anchor Text", "Ancrage", "Ancla", "Anker", "Ancora"),
    "Alt Text": ("Texte Alt", "Texto ALT", "Testo alternativo"),
    "Follow": ("Suivre", "Seguir", "Folgen", "Segui"),
    "Rel": (),
    "Link Path": ("Chemin du lien", "Ruta del enlace", "Linkpfad", "Percorso del link"),
    "Link Position": ("Position du lien", "Posición del enlace", "Posizione del link"),
}  # fmt: skip
PAGE_TABLE, LINK_TABLE = ("Address", "Status Code"), ("Source", "Destination")
_OLDER_ENGLISH = ("From", "To")
# Overlooking one of these would make results false, and not just poorer.
_DECISIVE = {
    PAGE_TABLE: (
        "Content Type", "Title 1", "Meta Robots 1", "X-Robots-Tag 1", "Canonical Link Element 1",
        "Redirect URL",
    ),
    LINK_TABLE: ("Type", "Status Code", "Anchor"),
}  # fmt: skip


def columns_with(mapping: Mapping[str, str]) -> Columns:
    """The known headers, and those that the user names. An empty one says that there is none."""
    names = {name.casefold(): name for name in COLUMNS}
    columns = dict(COLUMNS)
    for typed, header in mapping.items():
        if not (name := names.get(typed.strip().casefold())):
            raise SourceError(f"--column: {typed!r} is none of {', '.join(COLUMNS)}.")
        columns[name] = (header,)
    return columns


def is_export(path: Path, columns: Columns = COLUMNS) -> bool:
    """Whether a file has the header of either export."""
    return any(has_columns(path, columns, names) for names in (LINK_TABLE, PAGE_TABLE))


def read_export(path: Path, columns: Columns, table: tuple[str, str]) -> Iterator[Row]:
    """The rows of either export, unless a decisive column may lie under an unknown header."""
    header = named_header(path, columns, table)
    unknown = [name for n, name in enumerate(header.names) if n not in header.places.values()]
    missing = [
        name for name in _DECISIVE[table] if name not in header.places and columns[name] != ("",)
    ]
    headers = [header.names[header.places[name]] for name in table]
    if missing and any(unknown) and not _are_english(headers, table):
        message = (
            f"{path} is not in English, and none of its headers is known as "
            f'{" or ".join(missing)}. Name each, as in --column "{missing[0]}=HEADER", with '
            "nothing after = if the table lacks it."
        )
        if all(columns[name] == COLUMNS[name] for name in table):
            raise SourceError(message)
        warnings.warn(message, SitegroveWarning, stacklevel=2)  # the user chose the columns
    return read_rows(path, header)


def _are_english(headers: Collection[str], table: tuple[str, str]) -> bool:
    return {*map(header_key, headers)} <= {*map(header_key, (*table, *_OLDER_ENGLISH))}
