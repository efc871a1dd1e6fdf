"""Random access to the sequences of a FASTA or 2bit file. Nothing is written beside the file."""

import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryDirectory

import numpy as np
import pysam

from m6aflow.arrays import GROUP_STRIDE, keyed, merge, offsets_of
from m6aflow.errors import InputError
from m6aflow.formats.fasta import read_fasta
from m6aflow.transcripts.bases import NOT_A_BASE, encode, gather

Read = Callable[[str, int, int], str]
TWO_BIT, GZIP = bytes.fromhex("4327411a"), bytes.fromhex("1f8b")
FAIDX = "import sys, pysam; pysam.faidx(*sys.argv[1:])"
WORTH_INDEXING = 1 << 22  # bytes
READ_THROUGH = 5_000  # one read is quicker than two that are this close
SPOOL_IN_MEMORY = 1 << 26


class Genome:
    def __init__(self, path: Path | str, lengths: dict[str, int], read: Read) -> None:
        self.path, self.lengths, self._read = path, lengths, read
        self.names = list(lengths)
        self._lock = threading.Lock()

    @classmethod
    def open(cls, path: Path) -> "Genome":
        if path.is_file():
            with path.open("rb") as file:
                magic = file.read(4)
            if magic == TWO_BIT:
                return _two_bit(path)
            if path.stat().st_size > WORTH_INDEXING and (fasta := _indexed(path, compressed=magic[:2] == GZIP)):
                return cls(path, dict(zip(fasta.references, fasta.lengths, strict=True)), fasta.fetch)
        return cls.spool(path, read_fasta(path))

    @classmethod
    def spool(cls, path: Path | str, records: Iterable[tuple[str, str]]) -> "Genome":
        """Sequences that cannot be indexed where they are, copied to memory or, if large, a scratch file."""
        store = SpooledTemporaryFile(SPOOL_IN_MEMORY)  # noqa: SIM115
        lengths, places = {}, {}
        for name, letters in records:
            if name in places:
                raise InputError(f"{path}: two sequences are named '{name}'")
            places[name], lengths[name] = store.tell(), len(letters)
            store.write(letters.encode("ascii", "replace"))

        def read(name: str, start: int, end: int) -> str:
            store.seek(places[name] + start)
            return store.read(end - start).decode()

        genome = cls(path, lengths, read)
        weakref.finalize(genome, store.close)
        return genome

    def fetch(self, sequences: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The bases of many stretches, end to end; N off the ends. `sequences` are indices into `names`."""
        margin = GROUP_STRIDE // 2
        starts, ends = keyed(sequences, starts + margin), keyed(sequences, ends + margin)
        low, high, holder = merge(starts, ends, READ_THROUGH)
        names = [self.names[index] for index in (low // GROUP_STRIDE).tolist()]
        bounds = ((edge % GROUP_STRIDE - margin).tolist() for edge in (low, high))
        with self._lock:
            text = "".join(map(self._padded, names, *bounds)).encode("ascii", "replace")
        bases, offsets = encode(text), offsets_of(high - low)
        if bases.max(initial=0) == NOT_A_BASE:
            self._refuse(text, int(bases.argmax()), names, offsets)
        shift = (offsets[:-1] - low)[holder]
        return gather(bases, starts + shift, ends + shift)

    def _padded(self, name: str, start: int, end: int) -> str:
        low, high = max(start, 0), min(end, self.lengths[name])
        if low >= high:
            return "N" * (end - start)
        try:
            letters = self._read(name, low, high)
        except (OSError, RuntimeError, ValueError):
            letters = ""
        if len(letters) != high - low:
            raise InputError(f"{self.path}: cannot read '{name}': the file is truncated, or its index is stale")
        return "N" * (low - start) + letters + "N" * (end - high)

    def _refuse(self, text: bytes, at: int, names: Sequence[str], offsets: np.ndarray) -> None:
        name, letter = names[int(np.searchsorted(offsets, at, "right")) - 1], chr(text[at])
        hint = "; is it a protein?" if letter.isalpha() or letter == "*" else ""
        raise InputError(f"{self.path}: '{name}' holds {letter!r}, which is not a DNA or RNA base{hint}")


def _two_bit(path: Path) -> Genome:
    from Bio.SeqIO.TwoBitIO import TwoBitIterator

    file = path.open("rb")
    try:
        records = TwoBitIterator(file)
        sequences = {name: records[name].seq for name in records.keys()}  # noqa: SIM118
    except (ValueError, RuntimeError) as error:
        file.close()
        raise InputError(f"{path}: the 2bit file is truncated or damaged") from error
    lengths = {name: len(sequence) for name, sequence in sequences.items()}
    genome = Genome(path, lengths, lambda name, start, end: str(sequences[name][start:end]))
    weakref.finalize(genome, file.close)
    return genome


def _indexed(path: Path, compressed: bool) -> pysam.FastaFile | None:
    """Through the file's own index or a temporary one; None where htslib has any doubt about the file."""
    pysam.set_verbosity(0)
    source, suffixes = str(path.absolute()), ["fai", "gzi"][: 1 + compressed]
    own = [Path(f"{source}.{suffix}") for suffix in suffixes]
    with suppress(OSError, ValueError):
        if all(index.is_file() and index.stat().st_mtime >= path.stat().st_mtime for index in own):
            return pysam.FastaFile(source)
        with TemporaryDirectory(prefix="m6aflow-") as folder:
            # In a process of its own, as htslib tells of faults such as a repeated name only on stderr.
            command = [
                sys.executable,
                "-P",
                "-c",
                FAIDX,
                source,
                "--fai-idx",
                f"{folder}/fai",
                "--gzi-idx",
                f"{folder}/gzi",
            ]
            result = subprocess.run(command, capture_output=True)
            if not (result.returncode or result.stderr):
                return pysam.FastaFile(source, *(f"{folder}/{suffix}" for suffix in suffixes))
    return None
