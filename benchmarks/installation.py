"""The installation of Pintail that is measured: the one that PEERS_PINTAIL names, or this checkout's build."""

from __future__ import annotations

import os
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
NAMED = os.environ.get("PEERS_PINTAIL")
INSTALLATION = Path(NAMED or CHECKOUT / "distribution/target/pintail").resolve()
# A checkout's command first builds whatever is stale.
DUCC = (INSTALLATION if NAMED else CHECKOUT) / "bin/ducc"
