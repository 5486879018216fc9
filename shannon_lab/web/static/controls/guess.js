// Guessing: one key names a symbol.

import { games } from "../words.js";
import { SymbolControls } from "./symbols.js";

export class Guess extends SymbolControls {
  static help = (rules) => (games[rules.name].has_pass ? "guess" : "once");

  choose(symbol) {
    return { move: { symbol } };
  }

  command(key, game) {
    if (key === "ArrowRight" && game.may_pass) return { move: { pass: true } };
  }

  action(game) {
    return game.may_pass && { command: "ArrowRight", label: "web.give_up" };
  }
}
