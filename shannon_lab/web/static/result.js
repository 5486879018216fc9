// How the subject did in one game.

import { call } from "./api.js";
import { bitBars } from "./charts.js";
import { element, fill, passageText } from "./dom.js";
import { words } from "./words.js";

/** A section that fills itself once the server has done the sums. */
export function resultSection(token, part) {
  const section = element("section.result", { "aria-live": "polite" }, element("p.working", {}, words("game.working")));
  call("result", { token, part }, { quiet: true }).then((result) => fill(section, result.code ? [] : drawn(result)));
  return section;
}

function drawn(result) {
  return [...(result.lines ? inWords(result) : inBits(result)), ...(result.snippets.length ? howHard(result) : [])];
}

function inWords({ lines: [headline, ...lines] }) {
  return [element("div.card", {}, element("p.headline", {}, headline), lines.map((line) => element("p", {}, line)))];
}

function inBits(result) {
  const rows = result.bars.map(([label, bits]) => ({ label, bits }));
  Object.assign(rows[0], result.estimate, { kind: "people" });
  if (result.has_model) rows[1].kind = "model";
  return [
    element(
      "div.card",
      {},
      element("p.headline", {}, result.headline),
      element("p.muted", {}, result.interval),
      result.points && element("p", {}, result.points),
      result.capital && element("p", {}, `${words("game.capital")}: ${result.capital}`),
    ),
    element("p", {}, words("game.result_explained")),
    bitBars(rows),
    element("p.muted", {}, result.note),
  ];
}

function howHard(result) {
  return [
    element("h2", {}, words(result.lines ? "words.how_hard" : "game.how_hard")),
    result.snippets.map((symbols) => element("p.marked", passageText(result), runs(symbols))),
    element(
      "ul.legend",
      {},
      [0, 1, 2, 3].map((level) => element(`li.level-${level}`, {}, words(`game.difficulty_${level}`))),
    ),
    result.reduced && [element("h2", {}, words("game.reduced")), element("p.reduced", passageText(result), result.reduced)],
  ].flat();
}

/** A vowel sign stays with its letter, at the harder of their two levels: apart they would not be shaped. */
function runs(symbols) {
  const clusters = [];
  for (const [symbol, level] of symbols) {
    const last = clusters.at(-1);
    if (last && /^\p{M}/u.test(symbol)) clusters[clusters.length - 1] = [last[0] + symbol, Math.max(last[1], level)];
    else clusters.push([symbol, level]);
  }
  return clusters.map(([text, level]) => element(`span.level-${level}`, {}, text));
}
