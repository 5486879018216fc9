// From presses to moves. An entry holds a move that is not yet complete; the server alone judges it.
//
// `take` gives {move} to send, {hint} to show, or nothing.

import { named, percent, words } from "./words.js";

const WHOLE = 1000; // Shares are kept in thousandths, so that they add up exactly.
const LONGEST_PERCENTAGE = 5;

export function entryFor(rules) {
  return new { guess: Entry, once: Entry, gamble: BetEntry, spread: SpreadEntry }[rules.name](rules);
}

class Entry {
  /** The symbol that a stake or share is for. */
  chosen = null;
  /** The exact percentage typed so far, while one is being typed. */
  typed = null;
  shares = new Map();

  constructor(rules) {
    this.rules = rules;
    this.symbols = new Set(rules.symbols);
  }

  reset() {
    this.chosen = this.typed = null;
    this.shares.clear();
  }

  take(press, game) {
    if (press.pasted) return { hint: words("game.pasted") };
    if (press.command) return this.command(press.command, game);
    if (press.pad || this.isAmount(press.text)) return this.amount(press.pad ?? press.text);
    const symbol = press.symbol ?? this.symbolFor(press.text);
    if (!symbol) return { hint: words("game.outside", { symbol: named(press.text) }) };
    if ([...game.misses].includes(symbol)) return { hint: words("game.repeated", { symbol: named(symbol) }) };
    return this.choose(symbol);
  }

  symbolFor(text) {
    return this.symbols.has(text) ? text : this.rules.keys[text];
  }

  isAmount() {
    return false;
  }

  choose(symbol) {
    return { move: { symbol } };
  }

  command(key, game) {
    return key === "Tab" && game.may_pass ? { move: { pass: true } } : undefined;
  }
}

/** A symbol, then an amount: one key, or an exact percentage and Enter. */
class AmountEntry extends Entry {
  /** Where digits are symbols too, a digit is an amount only while one is awaited. */
  isAmount(text) {
    if (this.typed !== null) return /^[\d.,]$/.test(text);
    return /^[\d=.]$/.test(text) && (this.awaitsAmount || !this.symbolFor(text));
  }

  choose(symbol) {
    [this.chosen, this.typed] = [symbol, null];
  }

  amount(key) {
    if (this.chosen === null) return { hint: words("game.symbol_first") };
    if (this.typed !== null) this.typed = (this.typed + key.replace(",", ".")).slice(0, LONGEST_PERCENTAGE);
    else if ("=.".includes(key)) this.typed = "";
    else return this.give(new Map(this.rules.stakes).get(key));
  }

  /** The share that has been typed, if it is one that may be given. */
  get exact() {
    const share = /^(\d+\.?\d*|\.\d+)$/.test(this.typed) ? Number(`${this.typed}e-2`) : NaN;
    return this.range[0] <= share && share <= this.range[1] ? share : null;
  }

  editExact(key) {
    if (key === "Backspace") this.typed = this.typed ? this.typed.slice(0, -1) : null;
    if (key === "Escape") this.typed = null;
    if (key !== "Enter") return;
    const share = this.exact;
    if (share === null) {
      const [lowest, highest] = this.range.map((end) => Number((end * 100).toFixed(1)));
      return { hint: words("game.bad_stake", { lowest, highest }) };
    }
    this.typed = null;
    return this.give(share);
  }
}

class BetEntry extends AmountEntry {
  get range() {
    return this.rules.stake_range;
  }

  get awaitsAmount() {
    return this.chosen !== null;
  }

  give(stake) {
    return { move: { symbol: this.chosen, stake } };
  }

  command(key, game) {
    if (this.typed !== null && key !== "Tab") return this.editExact(key);
    if (key === "Backspace") this.chosen = null;
    return super.command(key, game);
  }
}

class SpreadEntry extends AmountEntry {
  range = [0, 1];
  awaitsAmount = false;

  get left() {
    return (WHOLE - [...this.shares.values()].reduce((sum, share) => sum + share, 0)) / WHOLE;
  }

  shareOf(symbol) {
    return this.shares.has(symbol) ? this.shares.get(symbol) / WHOLE : null;
  }

  reset() {
    super.reset();
    this.awaitsAmount = false;
  }

  choose(symbol) {
    super.choose(symbol);
    this.awaitsAmount = true;
  }

  give(share) {
    this.awaitsAmount = false;
    this.shares.delete(this.chosen);
    const [wanted, left] = [Math.round(share * WHOLE), Math.round(this.left * WHOLE)];
    if (Math.min(wanted, left) > 0) this.shares.set(this.chosen, Math.min(wanted, left));
    return wanted > left ? { hint: words("game.cut_down", { left: percent(left / WHOLE) }) } : undefined;
  }

  command(key) {
    if (this.typed !== null) return this.editExact(key);
    if (key === "Enter") {
      return { move: { shares: Object.fromEntries([...this.shares.keys()].map((s) => [s, this.shareOf(s)])) } };
    }
    if (this.chosen === null) return;
    if (key === "Backspace") return this.give(0);
    const step = { ArrowUp: 0.01, ArrowDown: -0.01 }[key];
    if (step) return this.give((this.shareOf(this.chosen) ?? 0) + step);
  }
}
