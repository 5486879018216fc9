"""What the two paper scripts share: their command line, their table and the saving of their figures."""

import os
import sys
from pathlib import Path

from shannon_lab import LabError
from shannon_lab.plots import save_figure


def reproduce(sections, *, usage, figures, item_width, number_format):
    """`sections(data, drawn)` gives groups of (item, the paper's value, ours), and adds figures to `drawn`."""
    data = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("SHANNON_LAB_DATA") or sys.exit(usage)
    folder, drawn = Path(sys.argv[2] if len(sys.argv) > 2 else figures), {}
    try:
        groups = sections(Path(data), drawn)
        print(f"{'':{item_width}}{'Paper':>17}{'Ours':>12}")
        for rows in groups:
            for item, paper, ours in rows:
                print(f"{item:{item_width}}{paper:>17}{ours:>12{',.0f' if ours >= 1000 else number_format}}")
            print()
        for name, figure in drawn.items():
            save_figure(figure, folder / f"{name}.svg")
    except LabError as error:
        sys.exit(str(error))
    print(f"Wrote {len(drawn)} figures to {folder}.")
