// The class's standings on the wall. The server sends no text of the passage here.

import { call, pause } from "./api.js";
import { bitBars } from "./charts.js";
import { element, fill, show } from "./dom.js";
import { bits, games, setWords, words } from "./words.js";

const REFRESH_MS = 2000;
history.replaceState(null, "", location.pathname); // The secret has moved to a cookie.
const welcome = await call("welcome");
setWords(welcome);
document.title = welcome.title;

const [door, controls, people, figures] = ["section.door", "div.controls", "section.people", "div.figures"].map(
  (selector) => element(selector),
);
const state = element("p.state", { role: "status" });
// Pupils choose their own names, and not every name belongs on a wall.
const toggleNames = () => changeRound(wall.classList.contains("nameless") ? "show_names" : "hide_names");
const names = element("button.quiet", { onclick: toggleNames, hidden: true });
const header = element("header", {}, element("h1", { dir: "auto" }, welcome.title), state, names, controls);
const wall = element("div.wall.empty", {}, header, element("aside", {}, door, people), figures);
show(wall);

let drawnStopped = null;
let changes = 0;

function drawControls({ stopped, names_hidden }) {
  wall.classList.toggle("nameless", names_hidden);
  fill(names, words(names_hidden ? "web.names_show" : "web.names_hide"));
  names.hidden = false;
  if (stopped === drawnStopped) return;
  drawnStopped = stopped;
  const button = (change) => element("button", { onclick: () => changeRound(change) }, words(`web.round_${change}`));
  fill(controls, (stopped ? ["reopen", "new"] : ["stop"]).map(button));
  fill(state, stopped && words("web.stopped"));
}

async function changeRound(change) {
  // In a study, a stop ends everyone's games for good.
  if (change === "stop" && !welcome.rules && !confirm(words("web.round_confirm"))) return;
  const reply = await call("round", { change });
  changes += 1;
  if (!reply.code) drawControls(reply);
}

function drawPeople({ joined, finished, members }) {
  const chip = ({ name, progress, done }) =>
    element("li", { "--share": progress, translate: "no" }, done && "✓ ", element("bdi", {}, name));
  fill(people, element("h2", {}, words("web.joined", { joined, finished })), element("ul", {}, members.map(chip)));
}

/** A string of the wall, as it reads for a game on words if that differs. */
const worded = (table, key, values) =>
  (table.unit === "word" && words(`web.${key}_words`, values)) || words(`web.${key}`, values);

function histogram(table) {
  const total = table.histogram.reduce((sum, [, count]) => sum + count, 0);
  const tallest = Math.max(1, ...table.histogram.map(([, count]) => count));
  const column = ([label, count]) =>
    element(
      "li",
      {},
      element("b", {}, `${Math.round((100 * count) / Math.max(1, total))}%`),
      element("i", { "--share": count / tallest }),
      element("span", {}, label),
    );
  const kind = table.has_capital ? "bets" : games[table.game].several_moves ? "guess" : "once";
  const title = worded(table, `histogram_${kind}`);
  return element("section.card", {}, element("h2", {}, title), element("ol.histogram", {}, table.histogram.map(column)));
}

function estimates(table) {
  const rows = [
    ...Object.entries(table.estimates).map(([name, estimate]) => ({
      ...estimate,
      label: worded(table, `estimate_${name}`),
      kind: "people",
    })),
    { ...table.model, label: words(table.unit === "word" ? "web.machine" : "game.model", { name: table.model_name }), kind: "model" },
    ...(table.chance_bits == null ? [] : [{ bits: table.chance_bits, label: words("game.chance") }]),
  ];
  const missing = rows.filter((row) => row.bits == null && row.label).map((row) => row.label);
  const remarks = [
    words("web.bits_explained"),
    worded(table, "pooled", { symbols: table.symbols.toLocaleString(welcome.language) }),
    table.left_out > 0 && words("web.left_out", table),
    missing.length > 0 && words("web.not_yet", { names: missing.join("; ") }),
  ];
  const remark = element("p.muted", {}, remarks.filter(Boolean).join(" "));
  return element("section.card", {}, element("h2", {}, worded(table, "bits")), bitBars(rows), remark);
}

function contest(table) {
  const { house, estimates } = table;
  const verdict = house.beaten ? "won" : estimates.committee_gain.bits > 0.005 ? "ahead" : "level";
  // The intervals of these three are mostly the text's, and would hide a sure difference between them.
  const rows = [
    { bits: table.model.bits, label: words("web.machine", { name: table.model_name }), kind: "model" },
    { bits: estimates.assisted.bits, label: words("web.estimate_assisted"), kind: "people" },
    { bits: estimates.committee.bits, label: words("web.contest_class"), kind: "people" },
  ];
  const remarks = [
    house.bets > 0 && words("web.contest_right", { share: Math.round((100 * house.right) / house.bets), ...house }),
    house.near_ceiling && words("web.contest_ceiling", { bits: bits(house.ceiling) }),
    table.left_out > 0 && words("web.left_out", table),
  ];
  return element(
    "section.card",
    {},
    element("h2", {}, words("web.contest")),
    element("p.verdict", {}, words(`web.contest_${verdict}`)),
    element("p.muted", {}, words("web.bits_words")),
    bitBars(rows),
    element("p.muted", {}, remarks.filter(Boolean).join(" ")),
  );
}

function leaderboard(table) {
  const row = ({ place, name, score, symbols }) =>
    element(
      "li",
      {},
      element("span.place", {}, `${place}`),
      element("bdi", { translate: "no" }, name),
      element("b", {}, table.has_capital ? score : words("game.progress", { done: score, length: symbols })),
    );
  const title = worded(table, table.has_capital ? "leaders_capital" : "leaders_guesses");
  return element("section.card.leaders", {}, element("h2", {}, title), element("ol", {}, table.leaders.map(row)));
}

function drawFigures({ tables }) {
  const drawn = tables.map((table) => [
    tables.length > 1 && element("h2.condition", {}, [words(`game.${table.game}`), table.label].filter(Boolean).join(": ")),
    table.house ? contest(table) : estimates(table),
    table.leaders.length > 0 && leaderboard(table),
    table.histogram.length > 0 && histogram(table),
  ]);
  fill(figures, tables.length ? drawn : element("p.waiting", {}, words("web.waiting")));
  wall.classList.toggle("empty", !tables.length);
}

for (let last = null; ; await pause(REFRESH_MS)) {
  const before = changes;
  const reply = await call("standings", {}, { patient: true });
  if (reply.code) {
    fill(state, reply.error);
    continue;
  }
  if (before === changes) drawControls(reply);
  if (!door.children.length) {
    const address = element("p.address", { translate: "no" }, reply.address.replace(/^http:\/\/|\/$/g, ""));
    fill(door, element("img", { src: "qr.svg", alt: words("web.scan") }), address);
  }
  if (last === (last = JSON.stringify(reply.standings))) continue;
  drawPeople(reply.standings);
  drawFigures(reply.standings);
}
