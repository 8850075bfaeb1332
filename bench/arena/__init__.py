"""Measures one bot against another: `python -m bench.arena --help`."""

import os

# Before numpy loads: a bot's time is stated for one core.
for _name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(_name, "1")
