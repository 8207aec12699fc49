"""The CPU time and memory of the system under test, which is every process in this PID namespace but the benchmark's."""

from __future__ import annotations

import os
import shutil
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

TICKS_PER_S = os.sysconf("SC_CLK_TCK")
USER_PREFIX = "user-"


@dataclass(frozen=True)
class Process:
    pid: int
    name: str
    cpu_s: float
    children_cpu_s: float  # of those that have ended and been waited for

    def is_benchmark(self) -> bool:
        return self.pid in (1, os.getpid())

    def is_user_program(self) -> bool:
        return self.name.startswith(USER_PREFIX)

    def read(self, file: str) -> str:
        """It is empty once the process has ended."""
        with suppress(FileNotFoundError, ProcessLookupError):
            return Path(f"/proc/{self.pid}/{file}").read_text()
        return ""

    def memory_mib(self, field: str, file: str = "smaps_rollup") -> float:
        words = self.read(file).split()
        return int(words[words.index(f"{field}:") + 1]) / 1024 if f"{field}:" in words else 0


def user_program(name: str) -> str:
    """Links to a program under a name that marks it as the user's, since Pintail's scripts may run the same program."""
    link = Path(USER_PREFIX + name)
    if not link.exists():
        link.symlink_to(shutil.which(name) or name)
    return f"./{link}"


def processes() -> list[Process]:
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(FileNotFoundError, ProcessLookupError):
            name, _, fields = Path(f"/proc/{pid}/stat").read_text().partition("(")[2].rpartition(")")
            user, kernel, children_user, children_kernel = (int(ticks) / TICKS_PER_S for ticks in fields.split()[11:15])
            found.append(Process(int(pid), name, user + kernel, children_user + children_kernel))
    return found


def system_pss_mib() -> float:
    return sum(each.memory_mib("Pss") for each in processes() if not each.is_benchmark() and not each.is_user_program())


def total_cpu_s() -> float:
    """It includes processes that have ended, whose time has passed to their parents, and users' programs."""
    return sum(each.children_cpu_s + (0 if each.is_benchmark() else each.cpu_s) for each in processes())


@contextmanager
def sampling(sample: Callable[[], None], interval_s: float) -> Iterator[None]:
    over = threading.Event()

    def repeat() -> None:
        while not over.wait(interval_s):
            sample()

    with ThreadPoolExecutor(1) as sampler:
        repeating = sampler.submit(repeat)
        try:
            yield
        finally:
            over.set()
        repeating.result()


class Meter:
    """What the system has used since this was made. `sample` must be called often."""

    def __init__(self) -> None:
        self.pss_before_mib = self.pss_peak_mib = system_pss_mib()
        self.cpu_before_s = total_cpu_s()
        self.programs_cpu_s: dict[int, float] = {}

    def sample_programs(self) -> None:
        self.programs_cpu_s |= {each.pid: each.cpu_s for each in processes() if each.is_user_program()}

    def sample(self) -> None:
        self.sample_programs()
        self.pss_peak_mib = max(self.pss_peak_mib, system_pss_mib())

    def cpu_s(self) -> float:
        """What a user's program took after its last sample is charged to the system."""
        return total_cpu_s() - self.cpu_before_s - sum(self.programs_cpu_s.values())
