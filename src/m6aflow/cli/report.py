"""Turn predictions into a web page with a summary and a gene browser, and a track for IGV and UCSC."""

from argparse import ArgumentParser, Namespace

from m6aflow.cli.options import add, file, gathered, one_of

EXAMPLE = "m6a-report --predictions sites.tsv.gz --annotation genes.gtf.gz --summary run.json --outdir report"


def options(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option("--predictions", **file("table from m6a-predict", required=True))
    add(parser, "annotation", help="the genes that m6a-predict was given: adds exons, metagene and junction plots")
    add(parser, "aliases")
    add(parser, "summary", dest="run_summary", help="JSON file from m6a-predict --summary: adds the model and inputs")
    option("--title", default="", metavar="TEXT", help="heading of the page")
    option(
        "--min-confidence",
        **one_of("none", "low", "medium", "high"),
        default="low",
        help="call sites of this tier or better: 90%% (low, the default), 95%% or 99%% specificity",
    )
    add(parser, "outdir", help="folder for index.html and its files")


def run(args: Namespace) -> None:
    from m6aflow.steps.report import Report, write_report

    write_report(gathered(Report, args), args.outdir)
