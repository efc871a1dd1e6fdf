"""The folder of a report: a page, a track, and a subfolder of scripts and data.

The subfolder is named for its content. So a new report never mixes with an older one, on disk or in a
browser's cache, and replacing the page switches from one to the other in a single step.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from m6aflow.errors import UsageError
from m6aflow.formats.bgzf import drop_stale_indexes
from m6aflow.formats.output import staged
from m6aflow.formats.results import check_folder

PAGE, TRACK = "index.html", "m6a_track.bed.gz"
CONTENTS = "contents.txt"
# `staged` moves in name order, so the subfolder is in place before the page that needs it.
SUBFOLDER = re.compile(r"files_[0-9a-f]{12}")
OWN_PAGE = b'<meta name="generator" content="m6aflow'


class ReportFolder:
    def __init__(self, root: Path) -> None:
        self.root, self.track, self.files = root, root / TRACK, root / "files"
        self._digest = hashlib.sha256()
        self.files.mkdir(parents=True)

    def write_data(self, name: str, content: Any) -> None:
        """As a script: the only kind of file that a page opened from disk may load."""
        self._write(f"{name}.js", f'receive("{name}",{json.dumps(content, separators=(",", ":"))});\n'.encode())

    def seal(self, assets: Iterable[Traversable]) -> str:
        """Complete the subfolder, and return its name."""
        for asset in assets:
            self._write(asset.name, asset.read_bytes())
        self._write(CONTENTS, "\n".join([*sorted(path.name for path in self.files.iterdir()), ""]).encode())
        self.files = self.files.rename(self.root / f"files_{self._digest.hexdigest()[:12]}")
        return self.files.name

    def write_page(self, html: str) -> None:
        (self.root / PAGE).write_text(html, encoding="utf-8", errors="replace")

    def _write(self, name: str, content: bytes) -> None:
        self._digest.update(content)
        (self.files / name).write_bytes(content)


@contextmanager
def report_folder(outdir: Path, inputs: Iterable[Path]) -> Iterator[ReportFolder]:
    """If the block succeeds, the report replaces an older one. Other files in `outdir` stay."""
    check_folder(outdir, [PAGE, TRACK], inputs)
    if not outdir.exists():
        with staged(outdir) as scratch:
            yield ReportFolder(scratch)
        return
    page = outdir / PAGE
    if page.is_symlink() or (page.exists() and OWN_PAGE not in page.read_bytes()):
        raise UsageError(f"{page} is not an earlier report's own page: choose another folder")
    with staged(page) as scratch:
        folder = ReportFolder(scratch.parent)
        yield folder
        if (same := outdir / folder.files.name).is_dir():
            for path in list(folder.files.iterdir()):
                path.replace(same / path.name)
            folder.files.rmdir()
    drop_stale_indexes(outdir / TRACK)
    for contents in list(outdir.glob(f"files_*/{CONTENTS}")):
        if contents.parent != same and SUBFOLDER.fullmatch(contents.parent.name):
            _remove_listed(contents)


def _remove_listed(contents: Path) -> None:
    listed = {*contents.read_text(errors="replace").splitlines(), CONTENTS}
    for path in list(contents.parent.iterdir()):
        if path.name in listed:
            path.unlink()
    with suppress(OSError):  # a file of the user's keeps the subfolder
        contents.parent.rmdir()
