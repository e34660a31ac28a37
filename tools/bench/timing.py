"""Time and memory of whole sitegrove commands."""

import contextlib
import subprocess
import threading
import time
from dataclasses import dataclass

import psutil

MISSED = 3  # the exit status of a benchmark that ran but missed a target; a crash gives 1


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: int  # of the command and its workers together; Neo4j is not counted
    stages: dict[str, float]  # seconds under the first word of each progress line


def timed(*arguments: object) -> Run:
    started = time.perf_counter()
    command = ["sitegrove", *map(str, arguments)]
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    assert process.stderr
    peak = 0

    def watch_memory() -> None:
        nonlocal peak
        while process.returncode is None:
            with contextlib.suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children()]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.25)

    threading.Thread(target=watch_memory, daemon=True).start()
    marks, line = [("Start", started)], ""
    for line in process.stderr:
        marks.append((line.split(" ")[0], time.perf_counter()))
    status, ended = process.wait(), time.perf_counter()
    stages: dict[str, float] = {}
    for (stage, start), (_, end) in zip(marks, [*marks[1:], ("", ended)], strict=True):
        stages[stage] = round(stages.get(stage, 0) + end - start, 1)
    if status:
        raise SystemExit(f"{' '.join(command)} failed: {line}{peak >> 20} MiB  {stages}")
    return Run(ended - started, peak >> 20, stages)
