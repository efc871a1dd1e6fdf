"""m6a-report: one pass over a table of predictions gives a static site and a browser track."""

from dataclasses import dataclass
from pathlib import Path

from m6aflow.errors import log
from m6aflow.formats.annotation import read_annotation
from m6aflow.formats.names import read_aliases
from m6aflow.formats.report_folder import PAGE, report_folder
from m6aflow.formats.run_summary import read_run_summary
from m6aflow.formats.tables import column_names, read_batches
from m6aflow.formats.track import track_writer
from m6aflow.learning.calibration import TIERS
from m6aflow.report import page, track
from m6aflow.report.lookup import Lookup
from m6aflow.report.placement import Placer
from m6aflow.report.rows import columns_shown, rows_of
from m6aflow.report.tally import Tally


@dataclass(frozen=True)
class Report:
    predictions: Path
    annotation: Path | None = None
    aliases: Path | None = None
    run_summary: Path | None = None
    title: str = ""
    min_confidence: str = "low"


def write_report(report: Report, outdir: Path) -> None:
    source, lowest = report.predictions, TIERS.index(report.min_confidence)
    columns = columns_shown(source, column_names(source))
    run = read_run_summary(report.run_summary) if report.run_summary else None
    inputs = [path for path in vars(report).values() if isinstance(path, Path)]
    with report_folder(outdir, inputs) as folder:
        placer = None
        if report.annotation:
            placer = Placer(report.annotation, read_annotation(report.annotation), read_aliases(report.aliases))
        tally, lookup = Tally(lowest), Lookup(folder.write_data)
        with track_writer(folder.track, track.settings(report.title)) as write_track:
            for rows in rows_of(source, read_batches(source, columns), lowest):
                places = placer.place(rows) if placer else None
                tally.add(rows, places)
                lookup.add(rows, places)
                write_track(track.features(rows))
        if placer:
            placer.check(source)
        genes = lookup.finish(placer.annotation if placer else None)
        folder.write_data("summary", page.chart_data(tally))
        files = folder.seal(page.ASSETS)
        names = {"predictions": source.name, "annotation": report.annotation and report.annotation.name}
        folder.write_page(page.render(report.title, files, tally, genes, names, run))
    log.info(f"{tally.called:,} of {tally.total:,} sites called; open {outdir / PAGE}")
