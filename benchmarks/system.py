"""What the workloads need of a system under test."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from commands import call, wait_for

CACHE = Path(os.environ.get("PEERS_CACHE") or Path.home() / ".cache/peers").resolve()


class System:
    """One node of a system. It lives in private namespaces, and the working directory is a fresh temporary one."""

    label: str
    version_command: tuple[str, ...]
    # A slow system gets less work, so that each takes about as long.
    default_tasks: int
    default_jobs = 200
    # Whether each workload gets a new cluster. Otherwise all those with the same number of slots share one.
    restarts = False
    prefix: tuple[str, ...] = ()  # wraps each of the system's commands

    def __init__(self, slots: int, tuned: bool) -> None:
        self.slots = slots
        self.tuned = tuned
        self.daemons: list[subprocess.Popen[bytes]] = []

    @classmethod
    def prepare(cls) -> None:
        """Makes sure that the system is installed. This alone runs outside the namespaces."""
        if not shutil.which(cls.version_command[0]):
            raise RuntimeError(f"{cls.label} is missing: run `bench install`")

    @classmethod
    def python(cls) -> Path:
        """The interpreter that runs the workloads."""
        return Path(sys.executable)

    def configure(self) -> None:
        """Writes the configuration. It is not timed."""

    def version(self) -> str:
        return self.cli(*self.version_command).splitlines()[0]

    def start(self) -> None:
        """Starts the daemons, and returns once a job can be submitted."""

    def warm_up(self) -> None:
        """Starts the workers that the system keeps between tasks. It is not timed."""

    def run(self) -> None:
        """Runs ./task 0 in the system's quickest way, and waits for its end."""
        raise NotImplementedError

    def submit(self, index: int) -> None:
        """Submits ./task INDEX as a job of its own."""
        raise NotImplementedError

    def submit_each(self, count: int) -> None:
        """Submits ./task 0 .. ./task COUNT-1, each as a job of its own."""
        for index in range(count):
            self.submit(index)

    def submit_array(self, count: int) -> None:
        """Submits ./task 0 .. ./task COUNT-1 as one job."""
        raise NotImplementedError

    def queue_empty(self) -> bool:
        return True

    def cli(self, *argv: str, stdin: str = "") -> str:
        return call(*self.prefix, *argv, stdin=stdin)

    def spawn(self, *argv: str) -> None:
        with open(f"{argv[0]}.log", "ab") as log:
            self.daemons.append(subprocess.Popen(
                [*self.prefix, *argv], stdin=subprocess.DEVNULL, stdout=log, stderr=log))

    def await_daemon(self, what: str, ready: Callable[[], bool]) -> None:
        def check() -> bool:
            if any(daemon.poll() is not None for daemon in self.daemons):
                raise RuntimeError(f"a daemon exited while waiting for {what}; --keep saves its log")
            return ready()
        wait_for(what, check)

    def stop(self) -> None:
        for daemon in reversed(self.daemons):
            daemon.terminate()
            try:
                daemon.wait(10)
            except subprocess.TimeoutExpired:
                daemon.kill()
                daemon.wait()
