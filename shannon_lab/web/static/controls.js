// The on-screen letters and the pad of amounts. They only draw, and pass taps to the queue.

import { element, fill, glyph, passageText } from "./dom.js";
import { percent, words } from "./words.js";

/** With more symbols than this, people type with their own keyboard or input method. */
export const MOST_LETTERS = 130;
const MOST_UNSCROLLED = 48;

/** A button that leaves the focus where keys are read. */
export function tap(selector, keys, press, attributes = {}, ...children) {
  const onclick = (event) => keys.push(typeof press === "function" ? press() : press, event.timeStamp);
  const onmousedown = (event) => event.preventDefault();
  return element(selector, { type: "button", onclick, onmousedown, ...attributes }, ...children);
}

export class Letters {
  constructor(rules, keys) {
    const symbols = [...rules.symbols];
    // The space comes last, as on a keyboard, unless it would take scrolling to reach it there.
    const spaceLast = symbols.length <= MOST_UNSCROLLED ? 1 : -1;
    const ordered = [...symbols].sort((a, b) => spaceLast * ((a === " ") - (b === " ")));
    this.buttons = new Map(ordered.map((symbol) => [symbol, tap("button.letter", keys, { symbol }, { tabindex: -1 })]));
    const cells = symbols.length + symbols.includes(" ");
    const [narrow, wide] = [Math.min(10, Math.max(7, Math.ceil(cells / 5))), Math.min(16, Math.max(14, cells / 3))];
    this.node = element(
      "div.letters",
      { ...passageText(rules), role: "group", "--narrow": narrow, "--wide": Math.ceil(wide) },
      [...this.buttons.values()],
    );
    this.node.setAttribute("aria-label", words("web.letters"));
    this.buttons.get(" ")?.classList.add("space");
  }

  update(game, entry) {
    const missed = new Set(game.misses);
    for (const [symbol, button] of this.buttons) {
      const share = entry.shareOf?.(symbol);
      const state = `${missed.has(symbol)} ${entry.latest === symbol} ${share}`;
      if (button.dataset.state === state) continue;
      button.dataset.state = state;
      button.setAttribute("aria-disabled", missed.has(symbol));
      button.classList.toggle("chosen", entry.latest === symbol);
      button.style.setProperty("--share", share ?? 0);
      const label = symbol === " " ? element("span.word", {}, words("game.space")) : glyph(symbol);
      fill(button, label, share != null && element("small", { dir: "ltr" }, percent(share)));
    }
  }
}

/** Stands in for `Letters` where the alphabet is too large to show. */
export class TypedLetters {
  constructor(rules, keys) {
    keys.field.className = "typed";
    const settings = { ...passageText(rules), inputmode: "text", placeholder: words("web.type_here") };
    for (const [name, value] of Object.entries(settings)) keys.field.setAttribute(name, value);
    this.named = element("p.named", passageText(rules));
    const space = tap("button", keys, { symbol: " " }, { hidden: !rules.symbols.includes(" ") }, words("game.space"));
    this.node = element("div.typing", {}, this.named, keys.field, space);
  }

  update(game, entry) {
    const shares = [...entry.shares.keys()].map((symbol) => `${glyph(symbol)} ${percent(entry.shareOf(symbol))}  `);
    fill(this.named, shares, [...game.misses].map((symbol) => element("s", {}, glyph(symbol))));
  }
}

export class Pad {
  constructor(rules, keys) {
    const key = (press, label, face) => tap("button", keys, press, { tabindex: -1, "aria-label": label }, face);
    this.stakes = rules.stakes.map(([digit, stake]) => ({ digit, stake, button: key({ pad: digit }) }));
    this.exact = key(() => ({ pad: this.typing ? "." : "=" }));
    const erase = key({ command: "Backspace" }, words("web.take_back"), "⌫");
    const [less, more] = [
      key({ command: "ArrowDown" }, words("web.less"), "−1"),
      key({ command: "ArrowUp" }, words("web.more"), "+1"),
    ].map((button) => rules.name === "spread" && button);
    const buttons = this.stakes.map(({ button }) => button);
    const rows = [buttons.slice(0, 5), more, this.exact, buttons.slice(5), less, erase];
    this.node = element(`div.pad.${rules.name}`, { role: "group", dir: "ltr", "aria-label": words("game.stake") }, rows);
  }

  update(game, entry) {
    this.typing = entry.typed !== null;
    this.node.classList.toggle("idle", entry.latest === null);
    fill(this.exact, this.typing ? "." : "=");
    this.exact.setAttribute("aria-label", this.typing ? "." : words("web.exact"));
    for (const { digit, stake, button } of this.stakes) {
      const [win, loss] = (!this.typing && game.payoffs?.[digit]) || [];
      const face = this.typing ? digit : percent(stake);
      fill(button, element("b", {}, face), win && element("small", {}, element("ins", {}, win), element("span", {}, loss)));
      button.setAttribute("aria-label", win ? `${face}. ${words("web.payoff", { win, loss })}` : face);
    }
  }
}
