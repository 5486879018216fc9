// Spreading: shares go on any number of symbols, and Enter places the bet.

import { named, percent, words } from "../words.js";
import { AmountControls, WHOLE } from "./amounts.js";

export class Spread extends AmountControls {
  static help = () => "spread";
  static nudges = true;

  /** The spread so far, in the order given. */
  shares = new Map();

  get latest() {
    return this.chosen ?? [...this.shares.keys()].at(-1) ?? null;
  }

  get left() {
    return Math.round(WHOLE * (1 - [...this.shares.values()].reduce((sum, share) => sum + share, 0))) / WHOLE;
  }

  reset() {
    super.reset();
    this.shares.clear();
  }

  take(press, game) {
    if (press.pad) this.chosen = this.latest; // A second tap on the pad changes the share just given.
    return super.take(press, game);
  }

  give(share) {
    const symbol = this.latest;
    this.chosen = this.typed = null;
    this.shares.delete(symbol);
    const [wanted, left] = [Math.round(share * WHOLE) / WHOLE, this.left];
    if (Math.min(wanted, left) > 0) this.shares.set(symbol, Math.min(wanted, left));
    if (wanted > left) return { hint: words("game.cut_down", { left: percent(left) }) };
  }

  command(key) {
    if (this.typed !== null) return this.editExact(key);
    if (key === "Enter" && (this.chosen === null || this.shares.has(this.chosen))) {
      return { move: { shares: Object.fromEntries(this.shares) } };
    }
    if (this.latest === null) return;
    if (key === "Backspace") return this.give(0);
    const step = { ArrowUp: 0.01, ArrowDown: -0.01 }[key];
    if (step) return this.give((this.shares.get(this.latest) ?? 0) + step);
  }

  action() {
    return super.action() ?? { command: "Enter", label: "web.commit", primary: this.shares.size > 0 };
  }

  prompt() {
    const { latest } = this;
    if (latest === null || this.chosen !== null) return super.prompt();
    return words("web.given", { symbol: named(latest), share: percent(this.shares.get(latest)), left: percent(this.left) });
  }
}
