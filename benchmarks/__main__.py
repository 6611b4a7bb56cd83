"""python -m benchmarks [NAME ...] runs the named benchmarks, or all of them."""

import importlib
import sys
from pathlib import Path

known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
if unknown := set(sys.argv[1:]) - set(known):
    sys.exit(f"There is no benchmark {min(unknown)}. Choose from {', '.join(known)}.")
for name in sys.argv[1:] or known:
    module = importlib.import_module(f"benchmarks.bench_{name}")
    print(f"\n## {module.__doc__.splitlines()[0]}\n", flush=True)
    module.main()
