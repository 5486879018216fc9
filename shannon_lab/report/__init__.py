"""Results as tables, figures and a methods paragraph. It draws results and computes none."""
