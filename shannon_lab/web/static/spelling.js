// From typed characters to symbols, some of which take several keys. The rule is that of tui/game/spelling.py:
// what may yet grow into a longer symbol waits, until Enter or a key that does not continue it.

const ACCENT_WAIT_MS = 30;

export class Speller {
  #held = null;

  /** `push(press, at)` takes {text} once it is whole, and {unfinished} while it may grow. */
  constructor(rules, push) {
    const decomposed = [...(rules.symbols ?? [])].map((symbol) => [...symbol.normalize("NFD")]);
    this.takesAccent = new Set(decomposed.filter((parts) => parts.length > 1).map(([base]) => base));
    this.unfinished = new Set(rules.unfinished);
    this.spellings = new Set([...(rules.symbols ?? []), ...Object.keys(rules.keys ?? {})]);
    this.push = push;
  }

  /** Text that an input method has `composed` is whole as it stands. */
  type(typed, at, composed) {
    const joined = (this.#held?.text + typed).normalize("NFC");
    const isAccented = [...joined].length === 1;
    if (this.#held && (isAccented || this.spellings.has(joined) || this.unfinished.has(joined))) {
      this.#held = { text: joined, at: this.#held.at };
    } else {
      this.release();
      this.#held = { text: typed.normalize("NFC"), at };
    }
    const held = this.#held;
    if (composed) this.release();
    else if (this.unfinished.has(held.text)) this.push({ unfinished: held.text }, at);
    // Some keyboards send an accent as a second key, straight after its letter.
    else if (this.takesAccent.has(held.text.toLowerCase())) setTimeout(() => this.#held === held && this.release(), ACCENT_WAIT_MS);
    else this.release();
  }

  /** Whether a command is used up on the symbol that waits: Enter takes it as it stands, and Backspace drops it. */
  takes(command, at) {
    const waiting = this.unfinished.has(this.#held?.text);
    if (waiting && command === "Backspace") {
      this.forget();
      this.push({ unfinished: "" }, at);
    }
    this.release();
    return waiting && ["Enter", "Backspace"].includes(command);
  }

  release() {
    if (this.#held) this.push({ text: this.#held.text }, this.#held.at);
    this.forget();
  }

  forget() {
    this.#held = null;
  }
}
