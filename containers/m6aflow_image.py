"""Settings for every Python process in the image, which is read-only, has no home, and moves between machines."""

import logging
import os
from contextlib import suppress

# Numba files its cache under the exact CPU model. Compiled for x86-64-v3, it suits all x86 servers since 2015.
with suppress(OSError), open("/proc/cpuinfo") as cpu:  # noqa: PTH123 (pathlib would slow every start)
    if {"avx2", "bmi2", "fma", "movbe"} <= set(cpu.read(8192).split()):
        os.environ.setdefault("NUMBA_CPU_NAME", "x86-64-v3")
        os.environ.setdefault("NUMBA_CPU_FEATURES", "")
        # Or Numba would prefer an empty cache in a writable home, such as each Galaxy job has.
        os.environ.setdefault("NUMBA_CACHE_LOCATOR_CLASSES", "m6aflow.jit._ReadOnlyLocator")

# `docker run --read-only` leaves only shared memory to write to.
if not any(os.access(folder, os.W_OK) for folder in ("/tmp", ".")):
    os.environ.setdefault("TMPDIR", "/dev/shm")

# With no home, Matplotlib uses a temporary folder, which needs no warning.
logging.getLogger("matplotlib").setLevel(logging.ERROR)
