"""Predict m6A sites base by base. The functions below are the Python API; docs/python.md has examples."""

from typing import TYPE_CHECKING, Any

from m6aflow.errors import InputError

if TYPE_CHECKING:
    from m6aflow.api import (
        Model,
        load_model,
        predict_genome,
        predict_sequences,
        predict_variants,
        save_model,
        train,
        write_report,
    )

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "Model",
    "load_model",
    "predict_genome",
    "predict_sequences",
    "predict_variants",
    "save_model",
    "train",
    "write_report",
]


def __getattr__(name: str) -> Any:
    # Imported on first use, as every tool's --help passes through here.
    if name in __all__:
        from m6aflow import api

        return getattr(api, name)
    raise AttributeError(f"module 'm6aflow' has no attribute '{name}'")
