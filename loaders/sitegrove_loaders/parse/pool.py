"""Parsing on every core."""

from __future__ import annotations

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait
from typing import TypeVar

import msgspec
from isal import isal_zlib

from sitegrove_loaders.errors import PageError, SitegroveError
from sitegrove_loaders.parse.page import parse_pages
from sitegrove_loaders.records import Miss, Page, ParseOptions, Response, State
from sitegrove_loaders.workers import become_worker

# Starting a worker costs as much as parsing this much, so small sites never start one.
_BYTES_BEFORE_WORKERS = 400_000
BATCH_PAGES = 48
BATCH_BYTES = 3 << 19
_WORKER_LOST = "A process that parses pages was ended, perhaps for lack of memory. Run it again."
# Pages come back as MessagePack, since pickle calls Python code for each link.
_BATCH = msgspec.msgpack.Decoder(list[tuple[Page | None, Miss | None, bytes]])
_PAGE = msgspec.msgpack.Decoder(Page)

Packed = tuple[Page | Miss, bytes]  # a miss has no bytes
_Result = TypeVar("_Result")


def _parse_all(responses: Sequence[Response], options: ParseOptions) -> list[Page | Miss]:
    try:
        return list(parse_pages(responses, options))
    except PageError as error:
        reason = str(error)
    except SitegroveError:
        raise
    except Exception as error:  # a bug, but one page must not cost a crawl of hours
        reason = f"sitegrove failed to read it ({type(error).__name__}); please report this"
    if len(responses) > 1:
        return [page for response in responses for page in _parse_all([response], options)]
    return [Miss(responses[0].url, State.FAILED, reason, 200)]


def _parse_and_pack(responses: Sequence[Response], options: ParseOptions, packs: bool) -> bytes:
    rows: list[tuple[msgspec.Raw | None, Miss | None, bytes]] = []
    for result in _parse_all(responses, options):
        if isinstance(result, Page):
            page = msgspec.msgpack.encode(result)
            rows.append((msgspec.Raw(page), None, isal_zlib.compress(page, 1) if packs else b""))
        else:
            rows.append((None, result, b""))
    return msgspec.msgpack.encode(rows)


def unpack_page(packed: bytes) -> Page:
    """What `ParsePool.submit_packing` packed. Raises `ValueError` if it is damaged."""
    try:
        return _PAGE.decode(isal_zlib.decompress(packed))
    except (isal_zlib.error, msgspec.DecodeError) as error:  # type: ignore[misc]  # a wrong stub
        raise ValueError("a packed page is damaged") from error


def _unpack_batch(batch: bytes) -> list[Packed]:
    rows = _BATCH.decode(batch)
    return [(record, packed) for *pair, packed in rows for record in pair if record]


def _done(result: _Result) -> Future[_Result]:
    future: Future[_Result] = Future()
    future.set_result(result)
    return future


def _pass_on(
    batch: Future[bytes], into: Future[_Result], unpack: Callable[[bytes], _Result]
) -> None:
    try:
        into.set_result(unpack(batch.result()))
    except BrokenProcessPool:
        into.set_exception(SitegroveError(_WORKER_LOST))
    except Exception as error:  # or whoever waits for the pages would wait for ever
        into.set_exception(error)


def _serve_parent() -> None:
    """End with the parent, even if it is killed."""
    become_worker()
    parent = multiprocessing.parent_process()

    def watch() -> None:
        if parent:
            wait([parent.sentinel])
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


class ParsePool:
    """Turns responses into pages, in `workers` processes, or in this one if that is 0.

    `on_start` is called when the workers start, from which time this process has time to spare.
    """

    def __init__(
        self, options: ParseOptions, workers: int = 0, on_start: Callable[[], None] = lambda: None
    ) -> None:
        self._on_start = on_start
        self.options = options
        self.workers = workers
        self._bytes_seen = 0
        self._executor: ProcessPoolExecutor | None = None

    def __enter__(self) -> ParsePool:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)

    def submit(self, responses: Sequence[Response]) -> Future[list[Page | Miss]]:
        """Parse a batch. Each hand-over has a cost, so send all that is waiting at once."""
        if not self._needs_workers(responses):
            return _done(_parse_all(responses, self.options))
        return self._submit(responses, False, lambda batch: [r for r, _ in _unpack_batch(batch)])

    def submit_packing(self, responses: Sequence[Response]) -> Future[list[Packed]]:
        """The same, with each page also in the bytes that `unpack_page` reads."""
        if not self._needs_workers(responses):
            return _done(_unpack_batch(_parse_and_pack(responses, self.options, True)))
        return self._submit(responses, True, _unpack_batch)

    def _needs_workers(self, responses: Sequence[Response]) -> bool:
        self._bytes_seen += sum(len(response.body) for response in responses)
        return self.workers > 0 and self._bytes_seen > _BYTES_BEFORE_WORKERS

    def _submit(
        self, responses: Sequence[Response], packs: bool, unpack: Callable[[bytes], _Result]
    ) -> Future[_Result]:
        done: Future[_Result] = Future()
        if self._executor is None:
            context = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(self.workers, context, _serve_parent)
            self._on_start()
        try:
            batch = self._executor.submit(_parse_and_pack, responses, self.options, packs)
        except BrokenProcessPool:
            raise SitegroveError(_WORKER_LOST) from None
        batch.add_done_callback(lambda future: _pass_on(future, done, unpack))
        return done

    def map(self, responses: Iterable[Response]) -> Iterator[Page | Miss]:
        """Parse a stream in order, holding only a few batches at a time."""
        pending: deque[Future[list[Page | Miss]]] = deque()
        batch: list[Response] = []
        size = 0
        for response in responses:
            batch.append(response)
            size += len(response.body)
            if len(batch) >= BATCH_PAGES or size >= BATCH_BYTES:
                pending.append(self.submit(batch))
                batch, size = [], 0
                if len(pending) > 2 * self.workers:
                    yield from pending.popleft().result()
        pending.append(self.submit(batch))
        for future in pending:
            yield from future.result()
