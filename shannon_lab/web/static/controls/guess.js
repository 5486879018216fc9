// Guessing: one key names a symbol.

import { games } from "../words.js";
import { SymbolControls } from "./symbols.js";

export class Guess extends SymbolControls {
  static help = (rules) => (games[rules.name].has_pass ? "guess" : "once");
  static takesTab = (rules) => games[rules.name].has_pass;

  choose(symbol) {
    return { move: { symbol } };
  }

  command(key, game) {
    if (key === "Tab" && game.may_pass) return { move: { pass: true } };
  }

  action(game) {
    return game.may_pass && { command: "Tab", label: "web.give_up" };
  }
}
