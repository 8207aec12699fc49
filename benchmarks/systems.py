"""How to configure, start and feed Pintail and each of its peers."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

from commands import call, wait_for
from rest import Rest

SLOTS = 8
NOBODY = 65534
CACHE = Path(os.environ.get("PEERS_CACHE") or Path.home() / ".cache/peers").resolve()
CONDOR_ROOT = CACHE / "htcondor"
CHECKOUT = Path(__file__).resolve().parent.parent
INSTALLATION = Path(os.environ.get("PEERS_PINTAIL") or CHECKOUT / "distribution/target/pintail").resolve()
DUCC = INSTALLATION / "bin/ducc"


class Peer:
    """One system under test. The working directory is a fresh temporary one."""

    version_command: tuple[str, ...]
    default_tasks: int
    default_jobs = 200
    named_daemons: dict[str, str] = {}  # each is measured apart too, and known by a word of its command line
    prefix: tuple[str, ...] = ()  # wraps each of the peer's commands

    def __init__(self, tuned: bool) -> None:
        self.tuned = tuned
        self.daemons: list[subprocess.Popen[bytes]] = []

    def configure(self) -> None:
        """Write configuration. Not timed."""

    def start(self) -> None:
        """Start the daemons and return once a job can be submitted."""

    def run_and_wait(self) -> dict[str, Callable[[], object]]:
        """Each way the CLI has to run ./stamp and wait for its end."""
        raise NotImplementedError

    def submit(self, index: int) -> None:
        """Submit ./task INDEX as a job of its own."""
        raise NotImplementedError

    def submit_each(self, count: int) -> None:
        """Submit ./task 0 .. ./task COUNT-1, each as a job of its own."""
        for index in range(count):
            self.submit(index)

    def submit_array(self, count: int) -> None:
        """Submit ./task 0 .. ./task COUNT-1 as one job."""
        raise NotImplementedError

    def queue_empty(self) -> bool:
        return True

    def has_daemons(self) -> bool:
        return bool(self.daemons)

    def cli(self, *argv: str, stdin: str = "") -> str:
        return call(*self.prefix, *argv, stdin=stdin)

    def spawn(self, *argv: str) -> None:
        with open(f"{argv[0]}.log", "wb") as log:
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


class Xargs(Peer):
    version_command = ("xargs", "--version")
    default_tasks = 10000

    def each(self, script: str, indexes: range) -> None:
        self.cli(*self.launcher(), script, stdin="".join(f"{i}\n" for i in indexes))

    def launcher(self) -> list[str]:
        return ["xargs", "-n1", f"-P{SLOTS}"]

    def run_and_wait(self) -> dict[str, Callable[[], object]]:
        return {"cli": lambda: self.each("./stamp", range(1))}

    def submit(self, index: int) -> None:
        self.each("./task", range(index, index + 1))

    def submit_array(self, count: int) -> None:
        self.each("./task", range(count))


class Parallel(Xargs):
    version_command = ("parallel", "--version")
    default_tasks = 3000

    def launcher(self) -> list[str]:
        return ["parallel", f"-j{SLOTS}", *(["--ungroup"] if self.tuned else [])]


class Slurm(Peer):
    version_command = ("sbatch", "--version")
    default_tasks = 1000
    default_jobs = 500
    SBATCH = ("sbatch", "--output=/dev/null")
    CONFIG = """
ClusterName=peers
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={work}/munge.socket
SlurmUser=root
StateSaveLocation={work}/state
SlurmdSpoolDir={work}/spool
SlurmctldPidFile={work}/slurmctld.pid
SlurmdPidFile={work}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MaxArraySize=100001
MaxJobCount=200000
NodeName=localhost NodeAddr=127.0.0.1 CPUs={slots}
PartitionName=main Nodes=ALL Default=YES
"""
    # With an epilog, a job's end triggers scheduling at once instead of at the next 1 s tick.
    TUNING = """
Epilog=/bin/true
SchedulerType=sched/builtin
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
MinJobAge=10
SlurmctldDebug=error
SlurmdDebug=error
"""

    def configure(self) -> None:
        if not self.tuned:
            self.default_tasks = 96
        config = self.CONFIG.format(work=Path.cwd(), slots=SLOTS)
        Path("slurm.conf").write_text(config + (self.TUNING if self.tuned else ""))
        # Unused, but slurmd always loads one, and the v2 plugin would ask systemd for a scope.
        Path("cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        os.environ["SLURM_CONF"] = str(Path("slurm.conf").resolve())
        Path("spool").mkdir()
        call("mungekey", "--keyfile=munge.key")

    def start(self) -> None:
        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        self.spawn("munged", "--foreground", "--origin=127.0.0.1", f"--num-threads={10 if self.tuned else 2}",
                   *(f"--{option}={Path.cwd()}/munge.{suffix}" for option, suffix in files.items()))
        self.await_daemon("munged", Path("munge.socket").exists)
        for daemon, port in (("slurmctld", 6817), ("slurmd", 6818)):
            self.spawn(daemon, "-D")
            listener = f"0100007F:{port:04X} 00000000:0000 0A"
            self.await_daemon(daemon, lambda: listener in Path("/proc/net/tcp").read_text())

    def run_and_wait(self) -> dict[str, Callable[[], object]]:
        return {"srun": lambda: self.cli("srun", "./stamp"),
                "sbatch": lambda: self.cli(*self.SBATCH, "--wait", "stamp")}

    def submit(self, index: int) -> None:
        self.cli(*self.SBATCH, "task", str(index))

    def submit_array(self, count: int) -> None:
        self.cli(*self.SBATCH, f"--array=0-{count - 1}", "task")

    def queue_empty(self) -> bool:
        return not self.cli("squeue", "--noheader")


class HTCondor(Peer):
    version_command = ("condor_version",)
    default_tasks = 600
    prefix = ("unshare", f"--root={CONDOR_ROOT}", "--wd=/bench", f"--setuid={NOBODY}", f"--setgid={NOBODY}")
    CONFIG = f"""
RELEASE_DIR = /usr
LIBEXEC = /usr/libexec/condor
LOCAL_DIR = /bench
LOCAL_CONFIG_DIR =
ETC = /bench
DAEMON_LIST = MASTER COLLECTOR NEGOTIATOR SCHEDD STARTD
CONDOR_HOST = 127.0.0.1
NETWORK_INTERFACE = 127.0.0.1
BIND_ALL_INTERFACES = false
ENABLE_IPV6 = false
SEC_DEFAULT_AUTHENTICATION_METHODS = FS
ALLOW_READ = 127.0.0.1
ALLOW_WRITE = 127.0.0.1
ALLOW_DAEMON = 127.0.0.1
ALLOW_NEGOTIATOR = 127.0.0.1
ALLOW_ADMINISTRATOR = 127.0.0.1
CREATE_LOCKS_ON_LOCAL_DISK = false
BASE_CGROUP =
ENABLE_KERNEL_TUNING = false
CONDOR_DEVELOPERS = NONE
CONDOR_DEVELOPERS_COLLECTOR = NONE
MAIL = /bin/true
ENABLE_URL_TRANSFERS = false
DOCKER =
SINGULARITY =
STARTD_DETECT_GPUS =
RUNBENCHMARKS = false
NUM_CPUS = {SLOTS}
"""
    TUNING = """
use FEATURE : StaticSlots
NEGOTIATOR_INTERVAL = 1
NEGOTIATOR_MIN_INTERVAL = 0
NEGOTIATOR_CYCLE_DELAY = 0
NEGOTIATOR_CONSIDER_PREEMPTION = false
SCHEDD_INTERVAL = 1
SCHEDD_MIN_INTERVAL = 0
UPDATE_INTERVAL = 5
"""
    SUBMIT = "should_transfer_files = NO\ntransfer_executable = false\nrequest_memory = 16\nrequest_disk = 16\n"

    def configure(self) -> None:
        if not CONDOR_ROOT.is_dir():
            raise RuntimeError("HTCondor is missing: run `bench install`")
        Path("condor_config").write_text(self.CONFIG + (self.TUNING if self.tuned else ""))
        Path("job.sub").write_text(self.SUBMIT + ("keep_claim_idle = 60\n" if self.tuned else ""))
        for name in ("log", "spool", "execute"):
            Path(name).mkdir()
        call("chown", "-R", f"{NOBODY}:{NOBODY}", ".")
        call("mount", "--bind", ".", CONDOR_ROOT / "bench")
        call("mount", "-t", "proc", "proc", CONDOR_ROOT / "proc")
        call("mount", "--bind", "/dev", CONDOR_ROOT / "dev")
        call("mount", "-t", "tmpfs", "none", CONDOR_ROOT / "tmp")
        os.environ.update(CONDOR_CONFIG="/bench/condor_config", HOME="/bench")

    def start(self) -> None:
        self.spawn("condor_master", "-f")
        self.await_daemon("condor_schedd", Path("spool/.schedd_address").exists)

    def queue(self, count: int, *settings: str) -> None:
        self.cli("condor_submit", "job.sub", *settings, "-queue", str(count))

    def run_and_wait(self) -> dict[str, Callable[[], object]]:
        def submit_and_wait() -> None:
            Path("job.log").unlink(missing_ok=True)
            self.queue(1, "executable=stamp", "log=job.log")
            self.cli("condor_wait", "job.log")
        return {"cli": submit_and_wait}

    def submit(self, index: int) -> None:
        self.queue(1, "executable=task", f"arguments={index}")

    def submit_array(self, count: int) -> None:
        self.queue(count, "executable=task", "arguments=$(Process)")

    def queue_empty(self) -> bool:
        return not self.cli("condor_q", "-af", "ClusterId")


class Pintail(Peer):
    """With its defaults: durable, authenticated, and each share in its own cgroup."""

    version_command = (str(DUCC), "--version")
    default_tasks = 10000
    default_jobs = 2000
    named_daemons = {"head": "pintail.head.HeadMain", "agent": "pintail.agent.AgentMain"}
    CONNECTIONS = 32

    def configure(self) -> None:
        os.environ["DUCC_STATE"] = str(Path("state").resolve())
        self.ducc("up", "--help")  # makes the class archives, which an installation does once

    @cached_property
    def access(self) -> tuple[str, str]:
        return json.loads(self.ducc("info", "--json"))["url"], self.ducc("token")

    def rest(self) -> Rest:
        return Rest(*self.access)

    def reserve(self, rest: Rest, *command: str) -> int:
        return rest.ask("POST", "/work", {
            "kind": "reservation", "command": command, "cpus": 1, "memory": "256M",
            "working_directory": os.getcwd(), "log_dir": "logs"})["id"]

    def ducc(self, *argv: str) -> str:
        return self.cli(str(DUCC), *argv)

    def start(self) -> None:
        self.ducc("up", "--cpus", str(SLOTS), "--memory", "16G")

    def has_daemons(self) -> bool:
        return True

    def run_and_wait(self) -> dict[str, Callable[[], object]]:
        rest = self.rest()

        def submit_and_wait() -> None:
            work = rest.ask("GET", f"/work/{self.reserve(rest, './stamp')}?wait=60s")
            if not work["succeeded"]:
                raise RuntimeError(f"a command over REST is {work['state']}: {work['reason']}")
        return {"rest": submit_and_wait, "cli": lambda: self.ducc("run", "--", "./stamp")}

    def submit_each(self, count: int) -> None:
        def submit_part(first: int) -> None:
            rest = self.rest()
            for index in range(first, count, self.CONNECTIONS):
                self.reserve(rest, "./task", str(index))
        with ThreadPoolExecutor(self.CONNECTIONS) as clients:
            list(clients.map(submit_part, range(self.CONNECTIONS)))

    def stream_through_cat(self, count: int) -> None:
        self.ducc("submit", "--range", f"0-{count - 1}", "--processes", "1", "--pipelines", str(SLOTS), "--wait",
                  "--stream", "--", "cat")

    def submit(self, index: int) -> None:
        self.ducc("run", "--detach", "--", "./task", str(index))

    def submit_array(self, count: int) -> None:
        self.ducc("submit", "--range", f"0-{count - 1}", "--processes", "1", "--pipelines", str(SLOTS), "--", "./task")

    def queue_empty(self) -> bool:
        return self.rest().ask("GET", "/work/search?state=active&limit=1")["total"] == 0

    def stop(self) -> None:
        self.ducc("down")


PEERS: dict[str, type[Peer]] = {
    "pintail": Pintail, "slurm": Slurm, "htcondor": HTCondor, "xargs": Xargs, "parallel": Parallel}
