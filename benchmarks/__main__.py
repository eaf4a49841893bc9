"""`python -m benchmarks [TOPIC]...` prints the tables of these topics, or of all."""

import importlib
import os
import pkgutil
import sys
from pathlib import Path

# Before numpy loads, so that every contestant has one thread.
for library in "OMP", "OPENBLAS", "MKL":
    os.environ[f"{library}_NUM_THREADS"] = "1"

modules = pkgutil.iter_modules([str(Path(__file__).parent)])
topics = [m.name for m in modules if m.name != "harness" and not m.name.startswith("_")]
for topic in sys.argv[1:] or topics:
    if topic not in topics:
        sys.exit(f"no benchmark is called '{topic}'. They are {', '.join(topics)}.")
    importlib.import_module(f"benchmarks.{topic}").run()
