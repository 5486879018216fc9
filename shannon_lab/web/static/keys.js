// One queue for keys and taps, so that typing ahead of the server loses nothing.
//
// A press is {text} from a keyboard, {symbol} or {pad} from the screen, {command}, or {pasted}. Its time `at` is
// from the page's monotonic clock.

import { stalled } from "./api.js";
import { controlsOf } from "./controls/index.js";
import { UNAIDED, element } from "./dom.js";

const COMMANDS = new Set(["Enter", "Tab", "Backspace", "Escape", "ArrowUp", "ArrowDown"]);
const ACCENT_WAIT_MS = 30;

export class Keys {
  #queue = [];
  #wake = () => {};
  #held = null;
  #listening = new AbortController();

  constructor(rules) {
    const symbols = [...(rules.symbols ?? [])];
    const decomposed = symbols.map((symbol) => [...symbol.normalize("NFD")]).filter((parts) => parts.length > 1);
    this.takesAccent = new Set(decomposed.map(([base]) => base));
    this.takesTab = controlsOf(rules).takesTab(rules);
    // Dead keys and input methods work only in a real field, and screen readers pass keys only to one.
    this.field = element("input.unseen", {
      ...UNAIDED,
      id: "keys",
      inputmode: "none",
      onkeydown: (event) => this.#command(event),
      oninput: (event) => event.isComposing || this.#read(event),
      oncompositionend: (event) => this.#read(event),
      onbeforeinput: (event) => this.#refusePaste(event),
    });
    document.querySelector("main").append(this.field);
    this.focus();
    this.on(document, "keydown", (event) => this.#bringBack(event));
  }

  on(target, type, listener) {
    target.addEventListener(type, listener, { signal: this.#listening.signal });
  }

  focus() {
    this.field.focus({ preventScroll: true });
  }

  close() {
    this.#listening.abort();
    this.field.remove();
  }

  push(press, at = performance.now()) {
    // Keys pressed while the connection is down would be guesses made blind.
    if (!stalled) this.#queue.push({ ...press, at });
    this.#wake();
  }

  discard() {
    this.#queue = [];
  }

  /** The next press, or nothing after so long a wait. */
  async next(wait) {
    if (!this.#queue.length) {
      let timer;
      await new Promise((wake) => {
        this.#wake = wake;
        timer = setTimeout(wake, wait);
      });
      clearTimeout(timer);
    }
    return this.#queue.shift();
  }

  #command(event) {
    if (event.isComposing || event.keyCode === 229) return;
    if (event.repeat && !/^(Arrow|Page|Backspace)/.test(event.key)) return event.preventDefault();
    if (!COMMANDS.has(event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
    if (event.key === "Tab" && (event.shiftKey || !this.takesTab)) return;
    event.preventDefault();
    this.#release();
    this.push({ command: event.key }, event.timeStamp);
  }

  #read(event) {
    const typed = this.field.value;
    this.field.value = "";
    if (!typed) return;
    // Some keyboards send an accent as a second key, straight after its letter.
    if (this.#held && [...(this.#held.text + typed).normalize("NFC")].length === 1) {
      this.#held.text += typed;
      return this.#release();
    }
    this.#release();
    const held = (this.#held = { text: typed, at: event.timeStamp });
    if (this.takesAccent.has(typed.toLowerCase())) {
      setTimeout(() => this.#held === held && this.#release(), ACCENT_WAIT_MS);
    } else this.#release();
  }

  #release() {
    if (!this.#held) return;
    const text = this.#held.text.normalize("NFC");
    this.push([...text].length > 1 ? { pasted: true } : { text }, this.#held.at);
    this.#held = null;
  }

  #refusePaste(event) {
    if (!/^(insertFromPaste|insertFromDrop|insertFromYank|insertReplacementText|history)/.test(event.inputType)) return;
    event.preventDefault();
    if (event.inputType.startsWith("insert")) this.push({ pasted: true });
  }

  /** A key pressed after a click elsewhere on the page still counts. */
  #bringBack(event) {
    if (event.target.closest("input, dialog") || event.ctrlKey || event.metaKey) return;
    if (event.target.closest("button") && [" ", "Enter"].includes(event.key)) return;
    const isText = [...event.key].length === 1 || ["Dead", "Process"].includes(event.key);
    if (!isText && !["Enter", "Backspace"].includes(event.key)) return;
    this.focus();
    this.#command(event);
  }
}
