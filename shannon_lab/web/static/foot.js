// The line under a game: the clock of a time limit, and the resume code.

import { element, fill } from "./dom.js";
import { words } from "./words.js";

const TICK_MS = 250;

/** The server keeps the time. This counts on from its last word, by the same rule for absences. */
export class Foot {
  #leftAt = null;

  constructor(view, keys) {
    const code = view.resume_code && element("span", {}, `${words("web.resume_code")}: `, element("b", { translate: "no" }, view.resume_code));
    this.clock = view.seconds_left != null && element("span", { role: "timer" });
    this.node = element("p.foot", { hidden: !(code || this.clock) }, this.clock, code);
    if (!this.clock) return;
    keys.on(window, "blur", () => this.#setAway(true));
    keys.on(window, "focus", () => this.#setAway(false));
    keys.on(document, "visibilitychange", () => this.#setAway(document.hidden));
    const ticking = setInterval(() => (this.node.isConnected ? this.#draw() : clearInterval(ticking)), TICK_MS);
  }

  /** Call this whenever a new prompt is drawn. */
  restart(view) {
    Object.assign(this, { view, askedAt: performance.now() });
    this.#leftAt &&= this.askedAt;
    if (this.clock) this.#draw();
  }

  #setAway(away) {
    if (!away && this.#leftAt !== null) this.askedAt += performance.now() - this.#leftAt;
    this.#leftAt = away ? (this.#leftAt ?? performance.now()) : null;
  }

  #draw() {
    const thinking = ((this.#leftAt ?? performance.now()) - this.askedAt) / 1000;
    const absent = thinking > this.view.absent_after_s;
    const left = Math.max(0, Math.ceil(this.view.seconds_left - (absent ? 0 : thinking)));
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    const paused = absent || this.#leftAt !== null;
    fill(this.clock, words(left ? (paused ? "game.time_paused" : "game.time_left") : "game.time_up", { time }));
  }
}
