// Wagering: a symbol and its stake place a bet. Several symbols and one stake place a bet on each, until one is wrong.

import { element, fill } from "../dom.js";
import { named, percent, words } from "../words.js";
import { AmountControls } from "./amounts.js";
import { onLongPress } from "./base.js";

const LONGEST_RUN = 24;
const EVENS = 4;

export class Wager extends AmountControls {
  static help = () => "gamble";

  /** The symbols that wait for their stake, in the order of play. */
  run = [];
  /** The number of the stake that the arrows or a long press have picked, which Enter places. */
  picked = null;

  constructor(rules, keys, ask) {
    super(rules, keys, ask);
    this.prospect = element("p.prospect", { "aria-live": "polite" });
    this.nodes.splice(-1, 0, this.prospect);
    this.pad.stakes.forEach(({ button }, number) => {
      button.addEventListener("pointerenter", () => this.typed === null && this.showStake(number));
      onLongPress(button, () => keys.push({ pick: number }));
    });
  }

  get lastNamed() {
    return this.run.at(-1);
  }

  reset() {
    super.reset();
    [this.run, this.picked] = [[], null];
  }

  take(press, game) {
    if (press.pick === undefined) return super.take(press, game);
    if (this.typed === null) this.picked = press.pick;
  }

  ruledOut(game) {
    return this.run.length ? [] : game.misses;
  }

  choose(symbol) {
    this.setRun([...this.run, symbol].slice(0, LONGEST_RUN));
  }

  setRun(run) {
    this.run = run;
    super.choose((this.rules.reverse ? [...run].reverse() : run).join("") || null);
  }

  give(stake) {
    const [move, ...following] = this.run.map((symbol) => ({ symbol, stake }));
    return { move, following };
  }

  command(key) {
    const step = { ArrowUp: 1, ArrowDown: -1 }[key];
    if (key === "ArrowRight") return { move: { pass: true } };
    if (this.typed !== null) return this.editExact(key);
    if (key === "Backspace") this.setRun(this.run.slice(0, -1));
    if (step) this.picked = Math.max(0, Math.min(this.rules.stakes.length - 1, (this.picked ?? EVENS) + step));
    if (key === "Enter" && this.run.length && this.picked !== null) return this.give(this.rules.stakes[this.picked][1]);
  }

  draw(game) {
    super.draw(game);
    this.game = game;
    this.pad.stakes.forEach(({ button }, number) => button.classList.toggle("picked", number === this.picked));
    if (this.typed === null) this.showStake(this.picked ?? EVENS);
    else this.showExact();
  }

  action() {
    if (this.typed === null && this.run.length && this.picked !== null) return { command: "Enter", label: "web.commit", primary: true };
    return super.action() ?? { command: "ArrowRight", label: "web.spread_rest" };
  }

  prompt() {
    return this.run.length > 1 && this.typed === null ? words("game.how_sure_each", { symbol: named(this.chosen) }) : super.prompt();
  }

  showStake(number) {
    const [digit, stake] = this.rules.stakes[number];
    this.show(stake, this.game.prospects[digit]);
  }

  async showExact() {
    const stake = this.exact;
    fill(this.prospect);
    const { prospect } = stake === null ? {} : await this.ask("payoff", { stake });
    if (prospect && this.exact === stake) this.show(stake, prospect);
  }

  show(stake, prospect) {
    const line = (tone, when, outcome) => element(`span.${tone}`, {}, `${words(when)}: ${words(outcome, prospect)} `);
    const lines = [line("good", "game.if_right", "game.win"), line("bad", "game.if_wrong", "game.loss")];
    const shown = [element("b", {}, `${percent(stake)} `), ...lines];
    if (this.prospect.textContent !== shown.map((part) => part.textContent).join("")) fill(this.prospect, shown);
  }
}
