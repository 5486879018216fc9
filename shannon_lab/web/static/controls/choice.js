// Spot: one key or tap chooses a candidate, and one stakes on it.

import { element, fill, passageText } from "../dom.js";
import { percent, words } from "../words.js";
import { Controls, onLongPress, tap } from "./base.js";

const EVENS = 4;

export class Choice extends Controls {
  static help = () => "choice";

  constructor(rules, keys, ask) {
    super(rules, keys, ask);
    this.list = element("div.candidates", { role: "group", "aria-label": words("words.ask_choice") });
    this.line = element("p.pays", { "aria-live": "polite" });
    this.stakes = rules.stakes.map(([digit, stake], number) =>
      tap("button", keys, { text: digit }, { tabindex: -1, onpointerenter: () => this.showPay(number) }, percent(stake)),
    );
    this.stakes.forEach((button, number) => onLongPress(button, () => keys.push({ pick: number })));
    this.pad = element("div.pad", { role: "group", dir: "ltr", "aria-label": words("game.stake") }, this.stakes);
    this.nodes = [this.list, this.line, this.pad];
  }

  reset() {
    this.choice = this.picked = this.game = null;
  }

  take({ text = "", command, pad, pick }, game) {
    const { stakes, choice_keys } = this.rules;
    const stake = command === "Enter" ? stakes[this.picked]?.[1] : new Map(stakes).get(text);
    const keyed = choice_keys.slice(0, game.candidates.length).indexOf(text.toLowerCase());
    const step = { ArrowUp: 1, ArrowDown: -1 }[command];
    if (command === "ArrowRight") return { move: { pass: true } };
    if (stake && this.choice !== null) return { move: { choice: this.choice, stake } };
    if (pad !== undefined || keyed >= 0) this.choice = pad ?? keyed;
    else if (pick !== undefined) this.picked = pick;
    else if (text === " ") this.choice = ((this.choice ?? -1) + 1) % game.candidates.length;
    else if (command === "Backspace") this.choice = null;
    else if (step) this.picked = Math.max(0, Math.min(stakes.length - 1, (this.picked ?? EVENS) + step));
    else if (text && this.choice === null) return { hint: words("words.choose_first") };
  }

  draw(game) {
    if (game !== this.game) fill(this.list, game.candidates.map(({ text }, number) => this.candidate(text, number, game)));
    this.game = game;
    [...this.list.children].forEach((button, number) => button.setAttribute("aria-pressed", number === this.choice));
    this.stakes.forEach((button, number) => button.classList.toggle("picked", number === this.picked));
    this.pad.classList.toggle("idle", this.choice === null);
    this.showPay(this.picked ?? EVENS);
  }

  action() {
    return { command: "ArrowRight", label: "words.no_idea" };
  }

  prompt(game) {
    if (!Number.isInteger(this.choice)) return words("words.ask_choice");
    return words("words.ask_stake", { word: `“${game.candidates[this.choice].text}”` });
  }

  candidate(text, number, game) {
    const key = element("kbd", { "aria-hidden": "true" }, this.rules.choice_keys[number]?.toUpperCase() ?? "");
    const odds = element("small", { dir: "ltr" }, game.odds_shown[number]);
    return tap("button", this.keys, { pad: number }, {}, key, element("span", passageText(this.rules), text), odds);
  }

  /** Until a candidate is chosen, the line is for the one with the longest odds. */
  showPay(number) {
    const { pays, odds_shown } = this.game;
    const [win, loss] = (pays[odds_shown[this.choice]] ?? Object.values(pays).at(-1))[number];
    const line = words("words.pays", { stake: percent(this.rules.stakes[number][1]), win, loss });
    if (this.line.textContent !== line) fill(this.line, line);
  }
}
