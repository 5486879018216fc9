// Wagering: a symbol and its stake place a bet.

import { words } from "../words.js";
import { AmountControls } from "./amounts.js";

export class Wager extends AmountControls {
  static help = () => "gamble";

  give(stake) {
    return { move: { symbol: this.chosen, stake } };
  }

  command(key, game) {
    if (key === "ArrowRight") return game.may_pass ? { move: { pass: true } } : undefined;
    if (this.typed !== null) return this.editExact(key);
    if (key === "Backspace") this.chosen = null;
  }

  action(game) {
    return super.action() ?? (game.may_pass && { command: "ArrowRight", label: "web.spread_rest" });
  }

  async laterPrompt() {
    const stake = this.exact;
    const { payoff } = stake === null ? {} : await this.ask("payoff", { stake });
    if (payoff && this.exact === stake) return `${this.prompt()} ${words("web.payoff", { win: payoff[0], loss: payoff[1] })}`;
  }
}
