"""Private namespaces for a system under test, with loopback as their only network and no name server."""

from __future__ import annotations

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from commands import require
from installation import INSTALLATION
from system import CACHE

STOPPING_S = 12

# This is process 1 of the new namespaces. It reaps orphans, and nothing outlives it.
INIT = """set -e
hostname localhost
ip link set lo up
echo 'hosts: files' > nsswitch.conf
mount --bind nsswitch.conf /etc/nsswitch.conf
"$@"
exit
"""


def run_isolated(argv: list[str], keep: bool, capture: bool) -> str:
    """Runs a command in a fresh directory, which is also its home. With `capture` it returns the command's stdout."""
    work = Path(tempfile.mkdtemp(prefix="peers-"))
    work.chmod(0o755)
    environment = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": str(work), "LANG": "C.UTF-8",
                   "JAVA_HOME": os.environ.get("JAVA_HOME", ""), "PYTHONDONTWRITEBYTECODE": "1",
                   "PEERS_CACHE": str(CACHE), "PEERS_PINTAIL": str(INSTALLATION), "PEERS_ISOLATED": "1"}
    unshare = ["unshare", "--net", "--mount", "--uts", "--pid", "--kill-child", "--mount-proc"]
    child = subprocess.Popen([*unshare, "sh", "-c", INIT, "sh", *argv], cwd=work, env=environment,
                             stdout=subprocess.PIPE if capture else None, text=True)
    try:
        output, _ = child.communicate()
    finally:
        # Ctrl-C reaches the command too, which needs a moment to stop its cluster and remove its cgroups.
        with suppress(subprocess.TimeoutExpired):
            child.wait(STOPPING_S)
        child.kill()
        child.wait()
        if keep:
            print(f"kept {work}", file=sys.stderr)
        else:
            shutil.rmtree(work, ignore_errors=True)
    require(child.returncode == 0, f"exit {child.returncode}")
    return output or ""


def is_isolated() -> bool:
    if "PEERS_ISOLATED" not in os.environ:
        return False
    require([name for _, name in socket.if_nameindex()] == ["lo"], "PEERS_ISOLATED is set, but there is a network besides loopback")
    return True
