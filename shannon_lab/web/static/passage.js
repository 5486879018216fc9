// The text so far, with a mark where the next symbol goes.

import { element, fill, passageText } from "./dom.js";
import { words } from "./words.js";

const NEAREST = 36;

export class Passage {
  #near = null;
  #further = "";
  #left = 0;

  /** `fetchMore(left)` gives the next stretch of a long lead-in. */
  constructor(rules, fetchMore) {
    this.reverse = rules.reverse;
    this.given = element("span.given");
    this.recent = element("span.recent");
    this.after = element("span.given");
    const label = words(this.reverse ? "web.later" : "web.earlier");
    this.more = element("button.quiet", { onclick: () => this.#extend(fetchMore) }, label);
    const inOrder = (parts) => (this.reverse ? parts.reverse() : parts);
    const cursor = element("span.cursor", { "aria-hidden": "true" });
    const text = element("p", passageText(rules), inOrder([this.given, this.recent, cursor, this.after]));
    const region = { role: "region", tabindex: 0, "aria-label": words("web.passage") };
    this.node = element(`div.passage.${this.reverse ? "reverse" : "forward"}`, region, inOrder([this.more, text]));
    new ResizeObserver(() => this.#showCursor()).observe(this.node);
  }

  update(game) {
    if (game.lead_in !== this.#near) {
      [this.#near, this.#further, this.#left] = [game.lead_in, "", game.lead_in_left];
      this.#drawLeadIn();
    }
    fill(this.recent, game.recent);
    fill(this.after, game.after);
    this.#showCursor();
  }

  /** The few words on show next to the symbol being asked. */
  get nearest() {
    const [given, recent] = [this.#near, this.recent.textContent];
    const shown = [...(this.reverse ? recent + given : given + recent).replace(/\s+/g, " ")];
    return (this.reverse ? shown.slice(0, NEAREST) : shown.slice(-NEAREST)).join("");
  }

  turnPage(direction) {
    this.node.scrollBy({ top: direction * this.node.clientHeight * 0.8 });
  }

  #showCursor() {
    this.node.scrollTop = this.reverse ? 0 : this.node.scrollHeight;
  }

  #drawLeadIn() {
    fill(this.given, this.reverse ? this.#near + this.#further : this.#further + this.#near);
    this.more.hidden = !this.#left;
  }

  async #extend(fetchMore) {
    const [near, left] = [this.#near, this.#left];
    const reply = await fetchMore(left);
    if (reply.code || near !== this.#near || left !== this.#left) return;
    const fromEnd = this.node.scrollHeight - this.node.scrollTop;
    this.#further = this.reverse ? this.#further + reply.text : reply.text + this.#further;
    this.#left = reply.left;
    this.#drawLeadIn();
    if (!this.reverse) this.node.scrollTop = this.node.scrollHeight - fromEnd;
  }
}
