"""What the speed benchmarks share: timing a command, and printing a row."""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
CHR20 = {"genome": DATA / "genome/hg19.chr20.fa.gz", "annotation": DATA / "annotation/gencode_v19.chr20.gtf.gz"}
MATURE = {"genome": DATA / "genome/hg19.partial.fa.gz", "annotation": DATA / "annotation/mature.gtf.gz"}
os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"

Rows = Iterator[Sequence[str]]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # at the peak, over all processes
    output: str


def _resident(pid: int) -> int:
    with suppress(OSError):
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        return own + sum(map(_resident, map(int, children.split())))
    return 0


def timed(*command: object, cwd: Path | None = None, **options: object) -> Cost:
    words = list(map(str, command))
    for name, value in options.items():
        values = [] if value is True else value if isinstance(value, list) else [value]
        words += [f"--{name.replace('_', '-')}", *map(str, values)]
    with TemporaryFile("w+") as log:
        start, done, samples = time.perf_counter(), Event(), [0]
        process = subprocess.Popen(words, stdout=log, stderr=log, cwd=cwd)

        def watch() -> None:
            while not done.wait(0.1):
                samples.append(_resident(process.pid))

        Thread(target=watch).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, status
        done.set()
        log.seek(0)
        if status:
            sys.exit(f"{' '.join(words)} failed:\n{log.read()}")
        return Cost(wall, usage.ru_utime + usage.ru_stime, max(samples) / 1e6, log.read())


def quickest(work: Callable[[], object], repeats: int = 3) -> float:
    """Seconds for the quickest of a few runs; the first may have to load or compile."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def tiled(scratch: Path, copies: int) -> dict[str, Path]:
    """Copies of chr20 with its genes, not indexed: 50 are as large as the human genome."""
    folder = scratch / f"tiled{copies}"
    if not folder.exists():
        timed(sys.executable, SHARED / "benchmark/tile_genome.py", folder, copies=copies)
    return {"genome": folder / "genome.fa", "annotation": folder / "genes.gtf"}


def print_table(parser: ArgumentParser, heading: Sequence[str], parts: Sequence[Callable[[Namespace], Rows]]) -> None:
    names = [part.__name__ for part in parts]
    parser.add_argument("scratch", type=Path, help="folder for about 10 GB of inputs and outputs")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    args = parser.parse_args()
    args.scratch = args.scratch.resolve()
    args.scratch.mkdir(parents=True, exist_ok=True)
    print("|", " | ".join(heading), "|\n" + "|---" * len(heading) + "|")
    for part in parts:
        for row in part(args) if part.__name__ in args.only else []:
            print("|", " | ".join(row), "|", flush=True)
