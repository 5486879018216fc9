// The game's screen.

import { sparkline } from "./charts.js";
import { tap } from "./controls/base.js";
import { element, fill, glyph, passageText } from "./dom.js";
import { keyHelp } from "./rules.js";
import { games, words } from "./words.js";

export class Board {
  constructor(view, keys, controls, passage, onAids, onRules) {
    const rules = (this.rules = view.rules);
    Object.assign(this, { controls, passage });
    this.count = element("span.count");
    this.progress = element("div.progress", { "aria-hidden": "true" });
    // The newest tile comes first, so that the oldest fall off a narrow screen.
    const growth = rules.rtl === rules.reverse ? "rtl" : "ltr";
    this.trail = element("ol.trail", { ...passageText(rules), dir: growth, "aria-hidden": "true" });
    this.score = element("div.score");
    this.status = element("p", { role: "status" });
    this.model = element("p.model", { role: "status", hidden: !rules.feedback });
    this.action = tap("button.action", keys, () => ({ command: this.command }));
    keys.field.setAttribute("aria-label", controls.prompt(view.game));
    keys.field.setAttribute("aria-describedby", "help");

    const remarks = [
      rules.practice && words("game.practice"),
      view.parts > 1 && words("game.part", view),
      rules.reverse && words("game.reverse"),
      view.name && element("bdi", { translate: "no" }, view.name),
    ].filter(Boolean);
    const subtitle = element("small", {}, remarks.flatMap((remark) => [" · ", remark]).slice(1));
    const title = element("h1", {}, words(`game.${rules.name}`), subtitle);
    const aids = rules.aids && element("button.quiet", { onclick: onAids }, words("game.aids"));
    const again = element("button.quiet", { onclick: onRules }, words("web.rules"));
    this.node = element(
      `div.board.${games[rules.name].controls}`,
      {},
      element("header", {}, title, this.count, again, aids),
      this.progress,
      passage.node,
      element(
        "div.play",
        {},
        element("div.standing", {}, this.trail, this.score),
        element("div.prompt", {}, element("div", {}, this.status, this.model), this.action),
        keys.field.className === "unseen" && keys.field,
        controls.nodes,
      ),
      Object.assign(keyHelp(rules), { id: "help" }),
    );
  }

  /** Draw what the server has sent. */
  drawGame(game, { revealed = false } = {}) {
    this.passage.update(game);
    fill(this.count, words("game.progress", { done: game.progress, length: game.length }));
    this.progress.style.setProperty("--share", game.progress / game.length);
    this.asked = element("li.asked", passageText(this.rules), "?");
    const tile = ([symbol, mark, level]) =>
      element(`li.tile-${level}`, {}, glyph(symbol), element("small", { dir: "ltr" }, mark));
    fill(this.trail, this.asked, game.trail.map(tile).reverse());
    if (revealed) this.trail.children[1]?.classList.add("fresh");
    const { capital } = game;
    if (!capital) return fill(this.score, element("small", {}, game.tally));
    const { standing, history } = game.points;
    const lead = element(history.at(-1) < 0 ? "b.bad" : "b", {}, standing);
    fill(this.score, element("p", {}, lead, element("small", {}, game.tally ?? capital.coins)), sparkline(history));
  }

  /** Mark a move, and the button that sent it, until the server has answered. */
  showPending(move, button) {
    for (const node of this.node.querySelectorAll(".pending")) node.classList.remove("pending");
    if (move?.symbol) fill(this.asked, glyph(move.symbol));
    for (const node of move ? [this.asked, this.node.querySelector(".cursor"), button] : []) node?.classList.add("pending");
  }

  /** Draw the move being put together, with any keys that are not yet a whole symbol. */
  drawControls(game, unfinished = "") {
    const { controls } = this;
    controls.draw(game);
    fill(this.asked, glyph((controls.latest ?? "") + unfinished || "?"));
    const { command, label, primary = false } = controls.action(game) || {};
    this.command = command;
    this.action.hidden = !command;
    this.action.classList.toggle("primary", primary);
    fill(this.action, words(label));
  }

  /** With `readText`, a screen reader also hears the text nearest the next symbol. */
  say(text, tone = "", readText = false) {
    this.status.className = tone;
    fill(this.status, text, readText && element("span.unseen", passageText(this.rules), ` ${this.passage.nearest}`));
    if (tone === "bad") this.asked.classList.add("shaken");
  }
}
