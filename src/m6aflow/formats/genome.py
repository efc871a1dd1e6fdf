"""Random access to the sequences of a FASTA or 2bit file. Nothing is written beside the file."""

import threading
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryDirectory

import numpy as np
import py2bit
import pysam

from m6aflow.arrays import GROUP_STRIDE, keyed, merge, offsets_of
from m6aflow.errors import InputError
from m6aflow.transcripts.bases import NOT_A_BASE, encode, gather

Read = Callable[[str, int, int], str]
TWO_BIT = bytes.fromhex("4327411a")
READ_THROUGH = 5_000  # one read is quicker than two that are this close
SPOOL_IN_MEMORY = 1 << 26


class Genome:
    def __init__(self, path: Path | str, lengths: dict[str, int], read: Read) -> None:
        self.path, self.lengths, self._read = path, lengths, read
        self.names = list(lengths)
        self._lock = threading.Lock()

    @classmethod
    def open(cls, path: Path) -> "Genome":
        from m6aflow.formats.fasta import read_fasta

        return (_two_bit(path) or _indexed(path) if path.is_file() else None) or cls.spool(path, read_fasta(path))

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


def _two_bit(path: Path) -> Genome | None:
    with path.open("rb") as file:
        if file.read(4) != TWO_BIT:
            return None
    try:
        packed = py2bit.open(str(path))
    except RuntimeError as error:
        raise InputError(f"{path}: the 2bit file is truncated or damaged") from error
    return Genome(path, packed.chroms(), packed.sequence)


def _indexed(path: Path) -> Genome | None:
    """Through the file's own index or a temporary one; None where htslib has any doubt about the file."""
    pysam.set_verbosity(0)
    index = Path(f"{path}.fai")
    with suppress(OSError, ValueError, pysam.SamtoolsError):
        # pysam would write a missing .gzi beside the genome.
        with path.open("rb") as file:
            needed = [index, Path(f"{path}.gzi")] if file.read(2) == b"\x1f\x8b" else [index]
        if all(part.is_file() and part.stat().st_mtime >= path.stat().st_mtime for part in needed):
            return _through_htslib(path, pysam.FastaFile(str(path.absolute())))
        with TemporaryDirectory(prefix="m6aflow-") as folder:
            fai, gzi = f"{folder}/fai", f"{folder}/gzi"
            pysam.set_verbosity(3)
            try:
                pysam.faidx(str(path.absolute()), "--fai-idx", fai, "--gzi-idx", gzi)
            finally:
                pysam.set_verbosity(0)
            if not pysam.faidx.get_messages():
                compressed = gzi if Path(gzi).exists() else None
                return _through_htslib(path, pysam.FastaFile(str(path.absolute()), fai, compressed))
    return None


def _through_htslib(path: Path, fasta: pysam.FastaFile) -> Genome | None:
    lengths = dict(zip(fasta.references, fasta.lengths, strict=True))
    return Genome(path, lengths, fasta.fetch) if lengths else None
