"""One module for each tool: its options, and one call into `steps`. Imports wait, so that --help is instant.

A module's docstring is its description; it has an EXAMPLE, `options(parser)` and `run(args)`.
"""

import argparse
import importlib
import logging
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from m6aflow import __version__
from m6aflow.cli.options import paths_of
from m6aflow.errors import InputError, UsageError, log
from m6aflow.formats.output import refuse_overwrite


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see --help)\n")


def parser_of(tool: str) -> argparse.ArgumentParser:
    module = importlib.import_module(f"m6aflow.cli.{tool}")
    example = "\n".join(f"  {line}" for line in module.EXAMPLE.splitlines())
    parser = Parser(
        prog=f"m6a-{tool}",
        description=module.__doc__,
        epilog=f"example:\n{example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    module.options(parser)
    parser.add_argument("--quiet", action="store_true", help="report only warnings and errors")
    parser.add_argument("--version", action="version", version=f"m6aflow {__version__}")
    parser.set_defaults(run=module.run)
    return parser


def main(tool: str, argv: Sequence[str] | None = None) -> int:
    """Exit 0, 1 for bad data, 2 for bad usage, or 128 plus the signal that stopped the run."""
    args = parser_of(tool).parse_args(argv)
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(f"m6a-{tool}: %(message)s"))
    log.handlers[:] = [handler]
    log.setLevel(logging.WARNING if args.quiet else logging.INFO)
    # --threads is the only source of parallel work, and idle BLAS threads cost start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) == signal.SIG_DFL:  # nohup stays in force
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        _check_paths(args)
        args.run(args)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        log.error("interrupted")
        return 128 + signal.SIGINT
    except InputError as error:
        log.error("error: %s", " ".join(str(error).splitlines()))
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        log.error("error: %s%s", f"{error.filename}: " if error.filename else "", error.strerror or error)
        return 1
    except MemoryError:
        log.error("error: out of memory; use fewer --threads, or a larger machine")
        return 128 + signal.SIGKILL  # so that a workflow retries with more
    return 0


def _check_paths(args: argparse.Namespace) -> None:
    inputs, outputs = paths_of(args)
    for path in inputs:
        if not path.exists():
            raise InputError(f"{path}: no such file")
    if getattr(args, "tracks", None):
        from m6aflow.formats.tracks import read_tracks

        inputs += read_tracks(args.tracks).files
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise UsageError("two outputs have the same name")
    refuse_overwrite(outputs, inputs)
