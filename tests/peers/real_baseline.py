"""Times pandas merely reading a folder of trial logs. Prints the seconds and the rows."""

import sys
import time
from pathlib import Path

import pandas as pd


def main() -> None:
    paths = sorted(Path(sys.argv[1]).glob("*.csv"))
    start = time.perf_counter()
    rows = sum(len(pd.read_csv(path)) for path in paths)
    print(time.perf_counter() - start, rows)


if __name__ == "__main__":
    main()
