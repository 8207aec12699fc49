"""How to configure, start and feed the peers that are driven by commands."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from commands import call, require
from system import CACHE, System

NOBODY = 65534
CONDOR_ROOT = CACHE / "htcondor"


def prepare_namespaces() -> None:
    """Hides the machine's cgroups, and adds a loopback address, since Slurm's look-up needs one besides 127.0.0.1."""
    call("mount", "-t", "tmpfs", "-o", "ro", "none", "/sys/fs/cgroup")
    call("ip", "address", "add", "127.0.0.2/8", "dev", "lo")


def is_listening(port: int) -> bool:
    return f"0100007F:{port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text()


class Xargs(System):
    label = "xargs"
    version_command = ("xargs", "--version")
    default_tasks = 10000
    restarts = True  # which is free, and puts each of its runs right after Pintail's

    def each(self, indexes: range) -> None:
        self.cli(*self.launcher(), "./task", stdin="".join(f"{i}\n" for i in indexes))

    def launcher(self) -> list[str]:
        return ["xargs", "-n1", f"-P{self.slots}"]

    def run(self) -> None:
        self.submit(0)

    def submit(self, index: int) -> None:
        self.each(range(index, index + 1))

    def submit_array(self, count: int) -> None:
        self.each(range(count))


class Parallel(Xargs):
    label = "parallel"
    version_command = ("parallel", "--version")
    default_tasks = 2000

    def launcher(self) -> list[str]:
        return ["parallel", f"-j{self.slots}", *(["--ungroup"] if self.tuned else [])]


class Slurm(System):
    label = "Slurm"
    version_command = ("sbatch", "--version")
    default_tasks = 600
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
        prepare_namespaces()
        config = self.CONFIG.format(work=Path.cwd(), slots=self.slots)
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
            self.await_daemon(daemon, partial(is_listening, port))

    def run(self) -> None:
        self.cli("srun", "./task", "0")

    def submit(self, index: int) -> None:
        self.cli(*self.SBATCH, "task", str(index))

    def submit_array(self, count: int) -> None:
        self.cli(*self.SBATCH, f"--array=0-{count - 1}", "task")

    def queue_empty(self) -> bool:
        return not self.cli("squeue", "--noheader")


class HTCondor(System):
    label = "HTCondor"
    version_command = ("condor_version",)
    default_tasks = 400
    prefix = ("unshare", f"--root={CONDOR_ROOT}", "--wd=/bench", f"--setuid={NOBODY}", f"--setgid={NOBODY}")
    CONFIG = """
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
NUM_CPUS = {slots}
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

    @classmethod
    def prepare(cls) -> None:
        require(CONDOR_ROOT.is_dir(), "HTCondor is missing: run `bench install`")

    def configure(self) -> None:
        prepare_namespaces()
        Path("condor_config").write_text(self.CONFIG.format(slots=self.slots) + (self.TUNING if self.tuned else ""))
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

    def run(self) -> None:
        Path("job.log").unlink(missing_ok=True)
        self.queue(1, "executable=task", "arguments=0", "log=job.log")
        self.cli("condor_wait", "job.log")

    def submit(self, index: int) -> None:
        self.queue(1, "executable=task", f"arguments={index}")

    def submit_array(self, count: int) -> None:
        self.queue(count, "executable=task", "arguments=$(Process)")

    def queue_empty(self) -> bool:
        return not self.cli("condor_q", "-af", "ClusterId")
