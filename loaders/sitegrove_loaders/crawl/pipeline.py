"""Fetches in threads and parses in the pool, and hands the results back in the order asked."""

from __future__ import annotations

import threading
from collections import deque
from concurrent.futures import Future
from dataclasses import replace
from queue import Empty, SimpleQueue

from sitegrove_loaders.crawl.answers import OUT_OF_TIME, Answer, interpret
from sitegrove_loaders.crawl.client import Client
from sitegrove_loaders.crawl.frontier import Job, Visit
from sitegrove_loaders.crawl.parsed import Parser
from sitegrove_loaders.crawl.polite import PAGE
from sitegrove_loaders.parse.pool import BATCH_BYTES, BATCH_PAGES
from sitegrove_loaders.records import Cause, Miss, Page, Response, State
from sitegrove_loaders.urls import resolve

_WORTH_A_WORKER_BYTES = 64 << 10  # less waits for a batch that is under way
_MOST_WAITING_BYTES = 32 << 20  # fetching pauses while more waits to be parsed
_PROMPT_REFRESH = 1  # seconds


# A parsed batch, a failure in a fetch thread, or just a call to look at the jobs.
_Event = tuple[list[Job], Future[list[Page | Miss]]] | Exception | None


class Pipeline:
    """Work ends in any order; results leave in the order of `add`, so a crawl is repeatable."""

    def __init__(self, client: Client, parser: Parser) -> None:
        self._client = client
        self._parser = parser
        self._jobs: deque[Job] = deque()
        self._to_fetch: SimpleQueue[Job | None] = SimpleQueue()
        self._to_parse: deque[tuple[Job, Response]] = deque()
        self._events: SimpleQueue[_Event] = SimpleQueue()
        self._batches = 0
        self._waiting_bytes = 0
        self._counting = threading.Lock()
        self._room = threading.Event()
        self._room.set()
        self._closed = False
        for _ in range(client.options.concurrency):
            # Daemons, so that Ctrl-C does not wait for a silent server.
            threading.Thread(target=self._fetch_jobs, name="fetch", daemon=True).start()

    def __len__(self) -> int:
        return len(self._jobs)

    def close(self) -> None:
        self._closed = True
        self._room.set()
        for _ in range(self._client.options.concurrency):
            self._to_fetch.put(None)

    def add(self, visit: Visit, answer: Answer | Miss | None = None) -> None:
        """Start a visit, or go on with one that already has its answer."""
        job = Job(visit)
        self._jobs.append(job)
        if answer is None and self._client.pace.over and not self._client.journal.has(visit.url):
            answer = Miss(visit.url, State.NOT_FETCHED, OUT_OF_TIME)
        if answer is None:
            self._to_fetch.put(job)
        else:
            self._take(job, answer)

    def next(self) -> Job:
        """Wait for the oldest job."""
        events = self._events
        while True:
            while not events.empty():
                self._handle(events.get())
            self._parse_waiting()
            if self._jobs[0].record is not None:
                return self._jobs.popleft()
            try:
                self._handle(events.get(timeout=0.5))  # on Windows, Ctrl-C ends no endless wait
            except Empty:
                continue

    def _fetch_jobs(self) -> None:
        while (job := self._to_fetch.get()) and not self._closed:
            self._room.wait()
            try:
                url, hops = job.visit.url, job.visit.hops
                again = len({url, *(hop.url for hop in hops)}) <= len(hops)
                self._take(job, self._client.get(url, live=again or job.live))
            except Exception as error:
                self._events.put(error)

    def _take(self, job: Job, answer: Answer | Miss) -> None:
        ignored = self._client.ignored
        record = interpret(answer, ignored, PAGE.limit) if isinstance(answer, Answer) else answer
        if not isinstance(record, Response):
            job.record = record
            self._events.put(None)
            return
        if isinstance(answer, Answer) and (refresh := answer.refresh):
            job.refresh = refresh[0], resolve(answer.url, refresh[1], ignored=ignored)
        self._to_parse.append((job, record))
        self._count_waiting(len(record.body))
        if self._batch_is_due():  # waking the main thread for each page costs as much as a fetch
            self._events.put(None)

    def _handle(self, event: _Event) -> None:
        if isinstance(event, Exception):
            raise event
        if event:
            self._batches -= 1
            jobs, parsed = event
            for job, record in zip(jobs, parsed.result(), strict=True):
                if self._is_saved_wall(job, record):
                    job.live = True
                    self._to_fetch.put(job)
                    continue
                seconds, target = job.refresh
                prompt = seconds <= _PROMPT_REFRESH and target not in (None, record.url)
                if prompt and isinstance(record, Page):
                    record = replace(record, refresh=target)
                job.record = record

    def _is_saved_wall(self, job: Job, record: Page | Miss) -> bool:
        """A bot check or a notice may have gone since an earlier run saved it."""
        suspicion = record.signs.suspicion if isinstance(record, Page) else None
        is_wall = suspicion is not None and suspicion.cause in (Cause.BOT_CHECK, Cause.MAINTENANCE)
        is_saved = not job.live and job.visit.url in self._client.replayed
        return is_wall and is_saved and not self._client.pace.over

    def _count_waiting(self, size: int) -> None:
        with self._counting:
            self._waiting_bytes += size
            if self._waiting_bytes > _MOST_WAITING_BYTES:
                self._room.clear()
            elif not self._room.is_set():
                self._room.set()

    def _batch_is_due(self) -> bool:
        """Pages gather while the workers are busy, so batches grow just when that pays."""
        worthwhile = self._waiting_bytes >= _WORTH_A_WORKER_BYTES
        return self._batches <= (self._parser.workers if worthwhile else 0)

    def _parse_waiting(self) -> None:
        while self._to_parse and self._batch_is_due():
            jobs: list[Job] = []
            responses: list[Response] = []
            size = 0
            while self._to_parse and len(jobs) < BATCH_PAGES and size < BATCH_BYTES:
                job, response = self._to_parse.popleft()
                jobs.append(job)
                responses.append(response)
                size += len(response.body)
            self._count_waiting(-size)
            self._submit(jobs, responses)

    def _submit(self, jobs: list[Job], responses: list[Response]) -> None:
        self._batches += 1
        parsed = self._parser.submit(responses)
        parsed.add_done_callback(lambda done: self._events.put((jobs, done)))
