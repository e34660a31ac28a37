"""Parsing on every core."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait

import msgspec

from sitegrove_loaders.errors import PageError, SitegroveError
from sitegrove_loaders.parse.page import Draft, draft_page, finish_pages
from sitegrove_loaders.records import Miss, Page, ParseOptions, Response, State

# Starting a worker costs as much as parsing this much, so small sites never start one.
_BYTES_BEFORE_WORKERS = 400_000
_BATCH_PAGES = 32
_BATCH_BYTES = 1 << 20
_WORKER_LOST = "A process that parses pages was ended, perhaps for lack of memory. Run it again."
# Pages come back as MessagePack, since pickle calls Python code for each link.
_DECODER = msgspec.msgpack.Decoder(list[tuple[Page | None, Miss | None]])


def _parse_all(responses: Sequence[Response], options: ParseOptions) -> list[Page | Miss]:
    results: list[Draft | Miss] = []
    for response in responses:
        try:
            results.append(draft_page(response, options))
        except PageError as error:
            results.append(Miss(response.url, State.FAILED, str(error), 200))
    pages = iter(finish_pages([result for result in results if isinstance(result, Draft)]))
    return [next(pages) if isinstance(result, Draft) else result for result in results]


def _parse_and_pack(responses: Sequence[Response], options: ParseOptions) -> bytes:
    results = _parse_all(responses, options)
    pairs = [(r, None) if isinstance(r, Page) else (None, r) for r in results]
    return msgspec.msgpack.encode(pairs)


def _unpack(packed: Future[bytes], into: Future[list[Page | Miss]]) -> None:
    try:
        into.set_result([r for pair in _DECODER.decode(packed.result()) for r in pair if r])
    except BrokenProcessPool:
        into.set_exception(SitegroveError(_WORKER_LOST))
    except Exception as error:  # or whoever waits for the pages would wait for ever
        into.set_exception(error)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    gc.set_threshold(50_000)  # a batch makes many small objects, and hardly a cycle
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()

    def watch() -> None:
        if parent:
            wait([parent.sentinel])
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


class ParsePool:
    """Turns responses into pages, in `workers` processes, or in this one if that is 0."""

    def __init__(self, options: ParseOptions, workers: int = 0) -> None:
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
        self._bytes_seen += sum(len(response.body) for response in responses)
        done: Future[list[Page | Miss]] = Future()
        if self.workers and self._bytes_seen > _BYTES_BEFORE_WORKERS:
            if self._executor is None:
                context = multiprocessing.get_context("spawn")
                self._executor = ProcessPoolExecutor(self.workers, context, _serve_parent)
            try:
                packed = self._executor.submit(_parse_and_pack, responses, self.options)
            except BrokenProcessPool:
                raise SitegroveError(_WORKER_LOST) from None
            packed.add_done_callback(lambda future: _unpack(future, done))
        else:
            done.set_result(_parse_all(responses, self.options))
        return done

    def map(self, responses: Iterable[Response]) -> Iterator[Page | Miss]:
        """Parse a stream in order, holding only a few batches at a time."""
        pending: deque[Future[list[Page | Miss]]] = deque()
        batch: list[Response] = []
        size = 0
        for response in responses:
            batch.append(response)
            size += len(response.body)
            if len(batch) >= _BATCH_PAGES or size >= _BATCH_BYTES:
                pending.append(self.submit(batch))
                batch, size = [], 0
                if len(pending) > 2 * self.workers:
                    yield from pending.popleft().result()
        pending.append(self.submit(batch))
        for future in pending:
            yield from future.result()
