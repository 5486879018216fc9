// What the game's screen asks of a game's controls. They put one move together, and the server alone judges it.
// The keys are those of tui/game/controls, and a test holds the two faces to the same log.

import { element } from "../dom.js";
import { words } from "../words.js";

const HOLD_MS = 500;

export class Controls {
  /** The NAME of the strings `web.keys_NAME` and `web.touch_NAME`. */
  static help(rules) {}

  /** What the subject has put forward but not yet sent. It shows in the trail. */
  get latest() {
    return null;
  }

  /** The elements under the prompt. */
  nodes = [];

  /** `keys` is the queue of presses, and `ask(name, body)` a call to the server. */
  constructor(rules, keys, ask) {
    Object.assign(this, { rules, keys, ask });
  }

  /** Begin a new move. */
  reset() {}

  /** Take a press. Gives {move} to send with any moves `following` it, {hint} to show, or nothing. */
  take(press, game) {}

  /** Bring `nodes` up to date. */
  draw(game) {}

  /** The button beside the prompt, if any: {command, label, primary}. */
  action(game) {}

  /** What to do next, given the move so far. */
  prompt(game) {
    return words(this.rules.reverse ? "game.ask_reverse" : "game.ask_forward");
  }
}

/** A button that leaves the focus where keys are read. */
export function tap(selector, keys, press, attributes = {}, ...children) {
  const onclick = ({ currentTarget: button, timeStamp }) =>
    keys.tap({ ...(typeof press === "function" ? press() : press), button }, timeStamp);
  const onmousedown = (event) => event.preventDefault();
  return element(selector, { type: "button", onclick, onmousedown, ...attributes }, ...children);
}

/** A finger that rests on a button is looking, so lifting it is no tap. */
export function onLongPress(button, listener) {
  let [timer, held] = [null, false];
  button.addEventListener("touchstart", () => {
    held = false;
    timer = setTimeout(() => ((held = true), listener()), HOLD_MS);
  }, { passive: true });
  button.addEventListener("touchcancel", () => clearTimeout(timer));
  button.addEventListener("touchend", (event) => {
    clearTimeout(timer);
    if (held && event.cancelable) event.preventDefault();
  });
}
