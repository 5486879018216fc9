// From presses to moves. An entry holds a move that is not yet complete; the server alone judges it.
// The keys are those of tui/game/entry.py, and a test holds the two to the same log.
//
// `take` gives {move} to send, {hint} to show, or nothing.

import { named, percent, words } from "./words.js";

const WHOLE = 1000; // Shares are kept in thousandths, so that they add up exactly.
const LONGEST_PERCENTAGE = 4;

export function entryFor(rules) {
  return new { guess: Entry, once: Entry, gamble: BetEntry, spread: SpreadEntry }[rules.name](rules);
}

class Entry {
  /** The symbol that waits for its stake or share. */
  chosen = null;
  /** The exact percentage typed so far, while one is being typed. */
  typed = null;
  shares = new Map();

  constructor(rules) {
    this.rules = rules;
    this.symbols = new Set(rules.symbols);
  }

  /** The symbol that the pad acts on. */
  get latest() {
    return this.chosen;
  }

  reset() {
    this.chosen = this.typed = null;
    this.shares.clear();
  }

  take(press, game) {
    if (press.pasted) return { hint: words("game.pasted") };
    if (press.command) return this.command(press.command, game);
    if (press.pad || (press.text && this.isAmount(press.text))) return this.amount(press.pad ?? press.text);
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

class BetEntry extends AmountEntry {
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
  get latest() {
    return this.chosen ?? [...this.shares.keys()].at(-1) ?? null;
  }

  get left() {
    return (WHOLE - [...this.shares.values()].reduce((sum, share) => sum + share, 0)) / WHOLE;
  }

  shareOf(symbol) {
    return this.shares.has(symbol) ? this.shares.get(symbol) / WHOLE : null;
  }

  take(press, game) {
    if (press.pad) this.chosen = this.latest; // A second tap on the pad changes the share just given.
    return super.take(press, game);
  }

  give(share) {
    const symbol = this.latest;
    this.chosen = this.typed = null;
    this.shares.delete(symbol);
    const [wanted, left] = [Math.round(share * WHOLE), Math.round(this.left * WHOLE)];
    if (Math.min(wanted, left) > 0) this.shares.set(symbol, Math.min(wanted, left));
    return wanted > left ? { hint: words("game.cut_down", { left: percent(left / WHOLE) }) } : undefined;
  }

  command(key) {
    if (this.typed !== null) return this.editExact(key);
    if (key === "Enter" && (this.chosen === null || this.shares.has(this.chosen))) {
      return { move: { shares: Object.fromEntries([...this.shares.keys()].map((s) => [s, this.shareOf(s)])) } };
    }
    if (this.latest === null) return;
    if (key === "Backspace") return this.give(0);
    const step = { ArrowUp: 0.01, ArrowDown: -0.01 }[key];
    if (step) return this.give((this.shareOf(this.latest) ?? 0) + step);
  }
}
