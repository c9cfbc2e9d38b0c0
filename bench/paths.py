"""Where the benchmark finds and keeps things."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = ROOT / ".libs" / "libphyssim.so"
PEERS = ROOT / "build" / "peers"
WORK = ROOT / "build" / "bench"
