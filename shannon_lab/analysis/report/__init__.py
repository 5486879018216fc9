"""An analysis as one HTML page, with its figures and tables. It draws results and computes none."""
