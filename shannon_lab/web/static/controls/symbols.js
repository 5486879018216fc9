// What the games on an alphabet share: a key or a tap names a symbol.

import { named, words } from "../words.js";
import { Controls } from "./base.js";
import { keyboardFor } from "./keyboard.js";

export class SymbolControls extends Controls {
  constructor(rules, keys, ask) {
    super(rules, keys, ask);
    this.symbols = new Set(rules.symbols);
    this.keyboard = keyboardFor(rules, keys);
    this.nodes = [this.keyboard.node];
  }

  /** A subclass has `choose(symbol)` and `command(key, game)`. */
  take(press, game) {
    if (press.command) return this.command(press.command, game);
    const symbol = press.symbol ?? this.symbolFor(press.text);
    if (!symbol) return { hint: words([...press.text].length > 1 ? "game.several" : "game.outside", { symbol: named(press.text) }) };
    if ([...this.ruledOut(game)].includes(symbol)) return { hint: words("game.repeated", { symbol: named(symbol) }) };
    return this.choose(symbol);
  }

  /** The symbols that cannot be named now. */
  ruledOut(game) {
    return game.misses;
  }

  /** The symbol whose key is lit. */
  get lastNamed() {
    return this.latest;
  }

  symbolFor(text) {
    return this.symbols.has(text) ? text : this.rules.keys[text];
  }

  draw(game) {
    this.keyboard.update(this.ruledOut(game), this.lastNamed, this.shares ?? new Map());
  }
}
