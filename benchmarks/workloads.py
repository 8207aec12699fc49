"""The workloads. Each proves that every task ran exactly once."""

from __future__ import annotations

import os
import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from commands import wait_for
from systems import Peer

SCRIPTS = {
    "task": 'echo "${1:-$SLURM_ARRAY_TASK_ID}" >> ledger',
    "stamp": "exec date +%s.%N >> ledger",
}
LEDGER = Path("ledger")

Figures = dict[str, float]


def drain(peer: Peer, count: int, submit: Callable[[], object]) -> tuple[float, float]:
    """Seconds until `submit` returned and until the last task ran. Each must run exactly once."""
    expected = sorted(f"{i}\n" for i in range(count))
    size = sum(map(len, expected))
    LEDGER.write_text("")
    began = time.monotonic()
    submit()
    submitted = time.monotonic()
    wait_for(f"{count} tasks", lambda: LEDGER.stat().st_size >= size)
    finished = time.monotonic()
    wait_for("an empty queue", peer.queue_empty, poll_s=0.1)
    if sorted(LEDGER.read_text().splitlines(keepends=True)) != expected:
        raise RuntimeError("tasks were lost or ran twice")
    return submitted - began, finished - began


def latency(peer: Peer, samples: int) -> Figures:
    figures: Figures = {}
    for way, run in peer.run_and_wait().items():
        starts, walls = [], []
        for _ in range(samples):
            LEDGER.write_text("")
            began = time.time()
            run()
            walls.append((time.time() - began) * 1000)
            starts.append((float(LEDGER.read_text()) - began) * 1000)
            wait_for("an empty queue", peer.queue_empty, poll_s=0.1)
        figures |= {f"w1_{way}_start_ms": statistics.median(starts), f"w1_{way}_wall_ms": statistics.median(walls),
                    f"w1_{way}_wall_min_ms": min(walls), f"w1_{way}_wall_max_ms": max(walls)}
    return figures | {"w1_samples": samples}


def array(peer: Peer, count: int) -> Figures:
    _, seconds = drain(peer, count, lambda: peer.submit_array(count))
    return {"w2_tasks": count, "w2_s": seconds, "w2_tasks_per_s": count / seconds}


def separate_jobs(peer: Peer, count: int) -> Figures:
    def submit_all() -> None:
        for index in range(count):
            peer.submit(index)
    submitted, drained = drain(peer, count, submit_all)
    return {"w3_jobs": count, "w3_submissions_per_s": count / submitted, "w3_drain_s": drained}


def cold_start(peer: Peer) -> Figures:
    began = time.monotonic()
    peer.start()
    started = time.monotonic() - began
    accepted, ran = drain(peer, 1, lambda: peer.submit(0))
    if not peer.has_daemons():
        return {}
    time.sleep(2)
    processes, kib = 0, {"Rss:": 0, "Pss:": 0}
    for process in Path("/proc").glob("[0-9]*"):  # this PID namespace holds only us and the peer
        if int(process.name) not in (1, os.getpid()):
            with suppress(FileNotFoundError, ProcessLookupError):
                words = (process / "smaps_rollup").read_text().split()
                kib = {key: total + int(words[words.index(key) + 1]) for key, total in kib.items()}
                processes += 1
    return {"w4_first_accepted_s": started + accepted, "w4_first_ran_s": started + ran,
            "w4_idle_processes": processes, "w4_idle_rss_mib": kib["Rss:"] / 1024,
            "w4_idle_pss_mib": kib["Pss:"] / 1024}
