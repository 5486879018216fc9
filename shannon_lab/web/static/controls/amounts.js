// A symbol and then an amount on it: one key, or an exact percentage and Enter.

import { element, fill } from "../dom.js";
import { named, percent, words } from "../words.js";
import { tap } from "./base.js";
import { SymbolControls } from "./symbols.js";

export const WHOLE = 1000; // Shares are rounded to thousandths, so that they add up exactly.
const LONGEST_PERCENTAGE = 4;

/** A subclass has `give(share)`, which puts a share on the latest symbol. */
export class AmountControls extends SymbolControls {
  /** The symbol that waits for its amount. */
  chosen = null;
  /** The exact percentage typed so far, while one is being typed. */
  typed = null;

  constructor(rules, keys, ask) {
    super(rules, keys, ask);
    this.pad = new Pad(rules, keys, this.constructor.nudges);
    this.nodes.push(this.pad.node);
  }

  get latest() {
    return this.chosen;
  }

  reset() {
    this.chosen = this.typed = null;
  }

  take(press, game) {
    if (press.pad || (press.text && this.isAmount(press.text))) return this.amount(press.pad ?? press.text);
    return super.take(press, game);
  }

  draw(game) {
    super.draw(game);
    this.pad.update(this);
  }

  action() {
    if (this.typed !== null) return { command: "Enter", label: "web.enter_exact", primary: true };
  }

  prompt() {
    if (this.chosen === null) return super.prompt();
    const symbol = named(this.chosen);
    return this.typed === null ? words("game.how_sure", { symbol }) : words("web.typing", { symbol, typed: this.typed || "…" });
  }

  /** Where digits are symbols too, a digit is an amount only while one is awaited. */
  isAmount(text) {
    return this.typed !== null || (/^[\d=.]$/.test(text) && (this.chosen !== null || !this.symbolFor(text)));
  }

  choose(symbol) {
    [this.chosen, this.typed] = [symbol, null];
  }

  amount(key) {
    if (this.chosen === null) return { hint: words("game.symbol_first") };
    if (this.typed === null) {
      if (!"=.".includes(key)) return this.give(new Map(this.rules.stakes).get(key));
      this.typed = "";
    } else if (/^[\d.,]$/.test(key) && this.typed.length < LONGEST_PERCENTAGE) {
      this.typed += key.replace(",", ".");
    } else return this.badStake();
  }

  /** The share that has been typed, if it is one that may be given. */
  get exact() {
    const parts = (Number(this.typed) * WHOLE) / 100;
    const share = (parts % 1 === 0.5 ? 2 * Math.round(parts / 2) : Math.round(parts)) / WHOLE; // Halves go to even.
    const [lowest, highest] = this.rules.stake_range;
    return lowest <= share && share <= highest ? share : null;
  }

  editExact(key) {
    if (key === "Backspace") this.typed = this.typed ? this.typed.slice(0, -1) : null;
    if (key === "Enter") return this.exact === null ? this.badStake() : this.give(this.exact);
  }

  badStake() {
    const [lowest, highest] = this.rules.stake_range.map(percent);
    return { hint: words("game.bad_stake", { lowest, highest }) };
  }
}

class Pad {
  constructor(rules, keys, nudges) {
    const key = (press, label, face) => tap("button", keys, press, { tabindex: -1, "aria-label": label }, face);
    this.stakes = rules.stakes.map(([digit, stake]) => ({ digit, stake, button: key({ pad: digit }) }));
    this.exact = key(() => ({ pad: this.typing ? "." : "=" }));
    const erase = key({ command: "Backspace" }, words("web.take_back"), "⌫");
    const [less, more] = [
      key({ command: "ArrowDown" }, words("web.less"), "−1"),
      key({ command: "ArrowUp" }, words("web.more"), "+1"),
    ].map((button) => !!nudges && button);
    for (const button of [erase, less, more]) if (button) button.toggleAttribute("data-repeats");
    const buttons = this.stakes.map(({ button }) => button);
    const rows = [buttons.slice(0, 5), more, this.exact, buttons.slice(5), less, erase];
    this.node = element(nudges ? "div.pad.nudging" : "div.pad", { role: "group", dir: "ltr", "aria-label": words("game.stake") }, rows);
  }

  update(controls) {
    this.typing = controls.typed !== null;
    this.node.classList.toggle("idle", controls.latest === null);
    fill(this.exact, this.typing ? "." : "=");
    this.exact.setAttribute("aria-label", this.typing ? "." : words("web.exact"));
    for (const { digit, stake, button } of this.stakes) {
      button.toggleAttribute("data-repeats", this.typing);
      const face = this.typing ? digit : percent(stake);
      if (button.textContent !== face) fill(button, face);
    }
  }
}
