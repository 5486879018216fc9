// The on-screen letters. They only draw, and pass taps to the queue.

import { element, fill, glyph, passageText } from "../dom.js";
import { percent, words } from "../words.js";
import { tap } from "./base.js";

/** With more symbols than this, people type with their own keyboard or input method. */
const MOST_LETTERS = 130;
const MOST_UNSCROLLED = 48;

export const keyboardFor = (rules, keys) => new ([...rules.symbols].length > MOST_LETTERS ? TypedLetters : Letters)(rules, keys);

class Letters {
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
      { ...passageText(rules), role: "group", tabindex: 0, "--narrow": narrow, "--wide": Math.ceil(wide) },
      [...this.buttons.values()],
    );
    this.node.setAttribute("aria-label", words("web.letters"));
    this.buttons.get(" ")?.classList.add("space");
  }

  update(misses, latest, shares) {
    const missed = new Set(misses);
    for (const [symbol, button] of this.buttons) {
      const share = shares.get(symbol);
      const state = `${missed.has(symbol)} ${latest === symbol} ${share}`;
      if (button.dataset.state === state) continue;
      button.dataset.state = state;
      // `guard` has a new button disabled, and looks at data-spent when it lets go.
      if (button.hasAttribute("data-spent") !== missed.has(symbol)) button.setAttribute("aria-disabled", missed.has(symbol));
      button.toggleAttribute("data-spent", missed.has(symbol));
      button.classList.toggle("chosen", latest === symbol);
      button.style.setProperty("--share", share ?? 0);
      const label = symbol === " " ? element("span.word", {}, words("game.space")) : glyph(symbol);
      fill(button, label, share != null && element("small", { dir: "ltr" }, percent(share)));
    }
  }
}

/** Stands in for `Letters` where the alphabet is too large to show. */
class TypedLetters {
  constructor(rules, keys) {
    keys.field.className = "typed";
    const settings = { ...passageText(rules), inputmode: "text", placeholder: words("web.type_here") };
    for (const [name, value] of Object.entries(settings)) keys.field.setAttribute(name, value);
    this.named = element("p.named", passageText(rules));
    const space = tap("button", keys, { symbol: " " }, { hidden: !rules.symbols.includes(" ") }, words("game.space"));
    this.node = element("div.typing", {}, this.named, keys.field, space);
  }

  update(misses, latest, shares) {
    const given = [...shares].map(([symbol, share]) => `${glyph(symbol)} ${percent(share)}  `);
    fill(this.named, given, [...misses].map((symbol) => element("s", {}, glyph(symbol))));
  }
}
