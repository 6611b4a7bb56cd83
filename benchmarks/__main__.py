"""python -m benchmarks [NAME ...] runs the named benchmarks, or all of them."""

import subprocess
import sys
from pathlib import Path

# Each gets a process of its own, so that none sees another's memory or caches.
PROGRAM = "from benchmarks import bench_{} as b; print(f'\\n## {{b.__doc__.splitlines()[0]}}\\n'); b.main()"

known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
if unknown := set(sys.argv[1:]) - set(known):
    sys.exit(f"There is no benchmark {min(unknown)}. Choose from {', '.join(known)}.")
failed = [name for name in sys.argv[1:] or known if subprocess.call([sys.executable, "-c", PROGRAM.format(name)])]
sys.exit(f"These failed: {', '.join(failed)}." if failed else 0)
