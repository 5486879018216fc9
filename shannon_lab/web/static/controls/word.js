// Cloze: a word is typed in a real field, so that any keyboard or input method works, and Enter sends it.

import { element, passageText } from "../dom.js";
import { words } from "../words.js";
import { Controls, tap } from "./base.js";

export class Word extends Controls {
  static help = () => "word";

  constructor(rules, keys, ask) {
    super(rules, keys, ask);
    keys.field.className = "typed";
    const settings = { ...passageText(rules), inputmode: "text", enterkeyhint: "send", maxlength: rules.longest_answer };
    for (const [name, value] of Object.entries({ ...settings, placeholder: words("words.your_word") })) {
      keys.field.setAttribute(name, value);
    }
    const send = tap("button.primary", keys, () => keys.enterLine(), {}, words("words.send"));
    this.nodes = [element("div.typing", {}, keys.field, send)];
  }

  take({ line }) {
    if (line === undefined) return;
    return /[\p{L}\p{N}]/u.test(line) ? { move: { word: line } } : { hint: words("words.type_first") };
  }

  prompt(game) {
    return words(game.after ? "words.ask_blank" : "words.ask_next");
  }
}
