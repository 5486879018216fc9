// Small drawings, each with its numbers in text beside it.

import { element } from "./dom.js";
import { bits } from "./words.js";

/** The history of the points, with a dashed line at par. */
export function sparkline(history) {
  const [low, high] = [Math.min(-20, ...history), Math.max(20, ...history)];
  const y = (value) => 28 - (26 * (value - low)) / (high - low);
  const points = history.map((value, step) => `${(100 * step) / Math.max(8, history.length - 1)},${y(value)}`);
  return element(
    "svg.sparkline",
    { viewBox: "0 0 100 30", preserveAspectRatio: "none", "aria-hidden": "true" },
    element("line", { x1: 0, x2: 100, y1: y(0), y2: y(0) }),
    element("polyline", { points: points.join(" ") }),
  );
}

/** Rows of {label, bits, low, high, kind}, as bars on one scale. An interval is a line across the bar's end. */
export function bitBars(rows) {
  const known = rows.filter((row) => row.bits != null);
  const longest = Math.max(...known.map((row) => row.bits));
  const along = (value) => Math.min(1, Math.max(0, value / longest));
  const drawn = known.map((row) =>
    element(
      `li.${row.kind ?? "other"}`,
      {},
      element("span.label", {}, row.label),
      element("b", {}, bits(row.bits)),
      element(
        "span.bar",
        { "--share": along(row.bits), "aria-hidden": "true" },
        row.low != null && row.high != null && element("i", { "--low": along(row.low), "--high": along(row.high) }),
      ),
    ),
  );
  return element("ul.bars", {}, drawn);
}
