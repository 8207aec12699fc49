"""The workloads. Each proves that every task ran exactly once."""

from __future__ import annotations

import json
import os
import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from commands import wait_for
from systems import Peer, Pintail

SCRIPTS = {
    "task": 'echo "${1:-$SLURM_ARRAY_TASK_ID}" >> ledger',
    "stamp": "exec date +%s.%N >> ledger",
}
LEDGER = Path("ledger")
SAMPLING_S = 12  # a slow way to run a command gets fewer samples
FEWEST_SAMPLES = 5
SETTLING_S = 5
IDLE_S = 10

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


def latency(ways: dict[str, Callable[[], object]], peer: Peer, samples: int) -> Figures:
    figures: Figures = {}
    for way, run in ways.items():
        starts: list[float] = []
        walls: list[float] = []
        deadline = time.monotonic() + SAMPLING_S
        while len(walls) < samples and (len(walls) < FEWEST_SAMPLES or time.monotonic() < deadline):
            if walls and walls[-1] > 1000:
                time.sleep(len(walls) * 0.382 % 1)  # or each would land at the same point of the system's 1 s tick
            LEDGER.write_text("")
            began = time.time()
            run()
            walls.append((time.time() - began) * 1000)
            wait_for("an empty queue", peer.queue_empty, poll_s=0.1)
            stamps = LEDGER.read_text().split()
            if len(stamps) != 1:
                raise RuntimeError(f"one command ran {len(stamps)} times")
            starts.append((float(stamps[0]) - began) * 1000)
        figures |= {f"w1_{way}_start_ms": statistics.median(starts), f"w1_{way}_wall_ms": statistics.median(walls),
                    f"w1_{way}_wall_min_ms": min(walls), f"w1_{way}_wall_max_ms": max(walls),
                    f"w1_{way}_samples": len(walls)}
    return figures


def array(peer: Peer, count: int) -> Figures:
    _, seconds = drain(peer, count, lambda: peer.submit_array(count))
    return {"w2_tasks": count, "w2_s": seconds, "w2_tasks_per_s": count / seconds}


def separate_jobs(peer: Peer, count: int) -> Figures:
    submitted, drained = drain(peer, count, lambda: peer.submit_each(count))
    return {"w3_jobs": count, "w3_submissions_per_s": count / submitted, "w3_drain_s": drained,
            "w3_jobs_per_s": count / drained}


def warm_up(peer: Peer, samples: int, count: int) -> Figures:
    """A head's code is compiled as it runs, so its first commands are timed apart, and `count` more go untimed."""
    if not isinstance(peer, Pintail):
        return {}
    first = latency({"first_rest": peer.run_and_wait()["rest"]}, peer, samples)
    drain(peer, count, lambda: peer.submit_each(count))
    return first | {"w1_warm_up": count}


def cold_start(peer: Peer) -> Figures:
    began = time.monotonic()
    peer.start()
    started = time.monotonic() - began
    accepted, ran = drain(peer, 1, lambda: peer.submit(0))
    if not peer.has_daemons():
        return {}
    return {"w4_start_s": started, "w4_first_accepted_s": started + accepted, "w4_first_ran_s": started + ran}


def idle(peer: Peer) -> Figures:
    if not peer.has_daemons():
        return {}
    time.sleep(SETTLING_S)
    # This PID namespace holds only us and the peer.
    processes = [path for path in Path("/proc").glob("[0-9]*") if int(path.name) not in (1, os.getpid())]
    before = {process: cpu_seconds(process) for process in processes}
    time.sleep(IDLE_S)
    figures: Figures = {}
    for process in processes:
        with suppress(FileNotFoundError, ProcessLookupError):
            words = (process / "smaps_rollup").read_text().split()
            own = {"rss_mib": int(words[words.index("Rss:") + 1]) / 1024,
                   "pss_mib": int(words[words.index("Pss:") + 1]) / 1024,
                   "cpu_percent": (cpu_seconds(process) - before[process]) / IDLE_S * 100, "processes": 1}
            command = (process / "cmdline").read_text()
            for part in ["idle", *(name for name, mark in peer.named_daemons.items() if mark in command)]:
                for key, value in own.items():
                    figures[f"w4_{part}_{key}"] = figures.get(f"w4_{part}_{key}", 0) + value
    return figures


def cpu_seconds(process: Path) -> float:
    with suppress(FileNotFoundError, ProcessLookupError):
        fields = (process / "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return 0


def stream(peer: Peer, count: int) -> Figures:
    if not isinstance(peer, Pintail):
        return {}
    began = time.monotonic()
    peer.stream_through_cat(count)
    seconds = time.monotonic() - began
    results = map(json.loads, peer.ducc("results", "last", "--json").splitlines())
    if [(each["item"], each["status"], each["attempts"]) for each in results] != [(str(i), "done", 1) for i in range(count)]:
        raise RuntimeError("items were lost or ran twice")
    return {"w5_items": count, "w5_s": seconds, "w5_items_per_s": count / seconds}


def first_item(peer: Peer) -> Figures:
    times = [drain(peer, 1, lambda: peer.submit_array(1))[1] for _ in range(FEWEST_SAMPLES)]
    return {"w6_first_item_ms": statistics.median(times) * 1000}
