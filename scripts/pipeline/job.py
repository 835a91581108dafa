"""The thin entry of every step."""

import gc
import os
import sys
import time
from collections.abc import Callable
from typing import Any

from netcourse.core.parallel import working


def run(step: Callable[..., None], namespace: dict[str, Any]) -> None:
    """Call a step with its rule's named inputs, outputs and params as keywords, and send its output to the log.

    `namespace` is the script's `globals()`, where Snakemake puts the job. The param `code` is only a rerun trigger.
    """
    job = namespace["snakemake"]
    log = os.open(job.log[0], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(log, stream.fileno())
    os.environ["NUMBA_NUM_THREADS"] = str(job.threads)  # Snakemake sets only those of BLAS and OpenMP
    arguments = {name: value for group in (job.input, job.output, job.params) for name, value in group.items()}
    arguments.pop("code", None)
    with working(job.threads):
        step(**arguments)
    print(f"{job.rule} used {time.process_time():.2f} CPU s{_peak_memory()}")
    gc.freeze()  # spares the interpreter a last sweep through every imported object


def _peak_memory() -> str:
    try:
        import resource
    except ImportError:  # Windows
        return ""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f" and {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB"
