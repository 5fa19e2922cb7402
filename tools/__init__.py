"""Training and benchmarks. None of this is installed."""

import os

# As the command does, before numpy loads: its matrices are small, and idle workers spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
