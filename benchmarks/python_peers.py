"""How to start and feed Ray and Dask. The workloads run in each one's own Python, which alone can import it."""

from __future__ import annotations

import importlib
import os
import subprocess
from pathlib import Path
from typing import Any

from commands import require
from system import CACHE, System


class PythonPeer(System):
    package: str  # on conda-forge
    release: str
    module: str

    def __init__(self, slots: int, tuned: bool) -> None:
        super().__init__(slots, tuned)
        self.library: Any = None
        self.pending: list[object] = []

    @classmethod
    def environment(cls) -> Path:
        return CACHE / cls.label.lower()

    @classmethod
    def is_installed(cls) -> bool:
        """Only the pinned release counts, since the settings that keep it off the network are that release's."""
        return any(cls.environment().glob(f"conda-meta/{cls.package}-{cls.release}-*.json"))

    @classmethod
    def prepare(cls) -> None:
        require(cls.is_installed(), f"{cls.label} {cls.release} is missing: run `bench install`")

    @classmethod
    def python(cls) -> Path:
        return cls.environment() / "bin/python"

    def configure(self) -> None:
        os.environ.update(PATH=f"{self.environment()}/bin:{os.environ['PATH']}", TMPDIR=os.getcwd())
        self.library = importlib.import_module(self.module)

    def version(self) -> str:
        return f"{self.label} {self.library.__version__}"

    def start_command(self, *argv: str) -> object:
        raise NotImplementedError

    def gather(self, futures: list[object]) -> None:
        """Waits for the commands, and fails if one did."""
        raise NotImplementedError

    def warm_up(self) -> None:
        self.gather([self.start_command("sleep", "1") for _ in range(self.slots)])
        self.gather([self.start_command("true") for _ in range(200)])

    def run(self) -> None:
        self.gather([self.start_command("./task", "0")])

    def submit(self, index: int) -> None:
        self.pending.append(self.start_command("./task", str(index)))

    def queue_empty(self) -> bool:
        self.gather(self.pending)
        self.pending = []
        return True


class Ray(PythonPeer):
    """Ray Core, with no dashboard."""

    label = "Ray"
    package, release, module = "ray-core", "2.54.0", "ray"
    default_tasks = 5000
    default_jobs = 2000

    def configure(self) -> None:
        # Before changing the release, read its _common/usage/usage_lib.py and _private/services.py again.
        os.environ.update(
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",  # on Linux too: use 127.0.0.1, and do not look for a route to 8.8.8.8
            RAY_USAGE_STATS_ENABLED="0",
            RAY_USAGE_STATS_REPORT_URL="http://127.0.0.1:9/",  # `ray start` reports even that statistics are off
            RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO="0",  # silences a warning
            RAY_enable_metrics_collection="0",
            RAY_task_events_report_interval_ms="0")
        # Without this file, Ray asks three clouds' metadata addresses where it runs, even with statistics off.
        (Path.home() / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        super().configure()

    def start(self) -> None:
        self.library.init(address="local", num_cpus=self.slots, num_gpus=0, include_dashboard=False,
                          _node_ip_address="127.0.0.1", object_store_memory=512 << 20, log_to_driver=False,
                          _temp_dir=str(Path("ray").resolve()))
        # A lambda is sent by value, so the workers need not import this module.
        self.command = self.library.remote(lambda *argv: subprocess.check_call(argv))

    def start_command(self, *argv: str) -> object:
        return self.command.remote(*argv)

    def gather(self, futures: list[object]) -> None:
        self.library.get(futures)

    def submit_array(self, count: int) -> None:
        self.submit_each(count)  # Ray has no arrays.

    def stop(self) -> None:
        self.library.shutdown()


class Dask(PythonPeer):
    """A scheduler in a process of its own, as in a cluster, and a worker process with one thread for each slot."""

    label = "Dask"
    package, release, module = "distributed", "2026.8.0", "distributed"
    default_tasks = 2000
    default_jobs = 1000
    ADDRESS = "tcp://127.0.0.1:8786"
    LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    client: Any = None

    def configure(self) -> None:
        os.environ["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
        super().configure()

    def start(self) -> None:
        self.spawn("dask", "scheduler", "--port", "8786", *self.LOCAL)
        for _ in range(self.slots):
            self.spawn("dask", "worker", self.ADDRESS, "--nthreads", "1", "--no-nanny", "--memory-limit", "0", *self.LOCAL)
        self.client = self.library.Client(self.ADDRESS, timeout=180)
        self.client.wait_for_workers(self.slots, timeout=180)

    def start_command(self, *argv: str) -> object:
        return self.client.submit(subprocess.check_call, argv, pure=False)

    def gather(self, futures: list[object]) -> None:
        self.client.gather(futures)

    def submit_array(self, count: int) -> None:
        self.pending += self.client.map(subprocess.check_call, [("./task", str(index)) for index in range(count)], pure=False)

    def queue_empty(self) -> bool:
        """The scheduler must also have forgotten the tasks, or that work would slow the next workload."""
        return super().queue_empty() and not self.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))

    def stop(self) -> None:
        if self.client:
            self.client.close()
        for daemon in self.daemons:
            daemon.kill()
            daemon.wait()
