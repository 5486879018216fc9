// One queue for keys and taps, so that typing ahead of the server loses nothing.
//
// A press is {text} or {unfinished} from a keyboard, {symbol} or {pad} from the screen with its {button}, {command},
// or {pasted}. Its time `at` is from the page's monotonic clock.

import { UNAIDED, element } from "./dom.js";
import { GLANCE_MS } from "./guard.js";
import { Speller } from "./spelling.js";

// Tab is never one of them: it moves the focus.
const COMMANDS = new Set(["Enter", "Backspace", "Escape", "ArrowUp", "ArrowDown", "ArrowRight"]);
/** A reply that takes longer has left the subject waiting, and no longer typing ahead. */
const SLOW_REPLY_MS = 1000;
const TYPING_GAP_MS = 250;
const SAME_STROKE_MS = 30;

const isSame = (a, b) => !a.editing && ["text", "symbol", "pad", "command", "line"].every((kind) => a[kind] === b[kind]);

export class Keys {
  #queue = [];
  #wake = () => {};
  #composedAt = -Infinity;
  /** The press that brought up the present screen, until another is taken. */
  #spent = { command: "Enter", at: performance.now() };
  #listening = new AbortController();

  constructor(rules) {
    /** Whether the field gathers a whole line. Its presses are then {editing} and {command, line}. */
    this.byLine = "longest_answer" in rules;
    this.speller = new Speller(rules, (press, at) => this.push(press, at));
    // Dead keys and input methods work only in a real field, and screen readers pass keys only to one.
    this.field = element("input.unseen", {
      ...UNAIDED,
      id: "keys",
      inputmode: "none",
      onkeydown: (event) => this.#command(event),
      oninput: (event) => event.isComposing || this.#read(event),
      // After a dialog with a field of its own, Chromium gives back the focus but no caret, and typing is lost.
      onfocus: ({ target }) => target.setSelectionRange(target.selectionStart, target.selectionEnd),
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
    this.#queue.push({ ...press, at });
    this.#wake();
  }

  /** A tap on a symbol replaces the keys that were waiting to become one. Any other tap comes after them. */
  tap(press, at) {
    if (press.symbol) this.speller.forget();
    else if (this.speller.takes(press.command, at)) return;
    this.push(press, at);
  }

  /** Drop all but so many presses, and whatever is half typed. */
  discard(kept = 0) {
    this.#queue.length = kept;
    this.field.value = "";
    this.speller.forget();
  }

  /** Wait until there is a press to take, or for so long. */
  async arrival(wait) {
    if (this.#queue.length) return;
    let timer;
    await new Promise((wake) => {
      this.#wake = wake;
      timer = setTimeout(wake, wait);
    });
    clearTimeout(timer);
  }

  /** The next press, if there is one. The second half of a double Enter is none. */
  next() {
    const [press, spent] = [this.#queue.shift(), this.#spent];
    if (!press) return;
    this.#spent = null;
    return press.command && spent?.command === press.command && press.at - spent.at < GLANCE_MS ? this.next() : press;
  }

  /**
   * The server has answered `press`, which was sent at `sentAt`. Drop the presses made blind meanwhile, and say
   * whether there were any: the same key again after a pause and, if the reply was slow, all but one run of typing.
   */
  dropBlind(press, sentAt) {
    this.#spent = press;
    const slowFrom = sentAt + SLOW_REPLY_MS;
    const slow = performance.now() > slowFrom;
    const first = this.#queue.findIndex((next, number) => {
      const before = this.#queue[number - 1] ?? press;
      const gap = next.at - before.at;
      if (!slow) return isSame(next, before) && gap > GLANCE_MS;
      return gap > TYPING_GAP_MS || next.at > slowFrom || (number === 0 && isSame(next, press));
    });
    if (first >= 0) this.discard(first);
    return first >= 0;
  }

  /** The press that sends the line. The field is emptied at once, so that typing on loses nothing. */
  enterLine() {
    const line = this.field.value;
    this.field.value = "";
    return { command: "Enter", line };
  }

  #command(event) {
    if (event.isComposing || event.keyCode === 229) return;
    if (this.byLine && event.key !== "Escape") {
      if (event.key === "Enter" && !event.repeat) this.push(this.enterLine(), event.timeStamp);
      return;
    }
    if (event.repeat && !/^(ArrowUp|ArrowDown|Page|Backspace)/.test(event.key)) return event.preventDefault();
    if (!COMMANDS.has(event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (!this.speller.takes(event.key, event.timeStamp)) this.push({ command: event.key }, event.timeStamp);
  }

  #read(event) {
    if (this.byLine) return this.push({ editing: true }, event.timeStamp);
    const [typed, at, composed] = [this.field.value, event.timeStamp, event.type === "compositionend"];
    this.field.value = "";
    // Some input methods pass on the space that told them to commit.
    if (!typed || (typed === " " && at - this.#composedAt < SAME_STROKE_MS)) return;
    if (composed) this.#composedAt = at;
    this.speller.type(typed.trim() || typed, at, composed);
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
