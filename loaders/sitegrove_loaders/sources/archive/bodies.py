"""The payloads that an index points to."""

from __future__ import annotations

from contextlib import ExitStack
from typing import IO

from sitegrove_loaders.errors import PageError
from sitegrove_loaders.sources.archive.containers import Container
from sitegrove_loaders.sources.archive.index import Answer
from sitegrove_loaders.sources.archive.payloads import decode_body


class Bodies(ExitStack):
    """Reads bodies, with one file open at a time."""

    _container: Container | None = None
    _stream: IO[bytes]

    def __enter__(self) -> Bodies:
        return self

    def read(self, answer: Answer, limit: int) -> bytes:
        if (body := answer.body) is None:
            return b""
        if sum(length for _, _, length in body.parts) > limit:
            raise PageError(f"larger than {limit >> 20} MiB")
        raw = bytearray()
        for container, offset, length in body.parts:
            if container is not self._container:
                self.close()
                self._container, self._stream = container, self.enter_context(container.open())
            self._stream.seek(offset)
            raw += self._stream.read(length)
        return decode_body(bytes(raw), body.chunked, body.codings, limit)


def place_in_files(answer: Answer) -> tuple[str, int, str]:
    """Sorts answers so that each file is read once, from its start to its end."""
    container, offset, _ = answer.body.parts[0] if answer.body else (None, 0, 0)
    return str(container), offset, answer.url
