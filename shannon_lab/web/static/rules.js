// A game's instructions, before it and again on request.

import { controlsOf } from "./controls/index.js";
import { element } from "./dom.js";
import { words } from "./words.js";

/** The keys, for those who have a keyboard. A key's name stands between square brackets in the strings. */
export function keyHelp(rules) {
  const names = [controlsOf(rules).help(rules), rules.aids && "aids", "rules", "leave"].filter(Boolean);
  const parts = names.map((name) => words(`web.keys_${name}`)).join(" ").split(/[[\]]/);
  return element("p.help", {}, parts.map((part, number) => (number % 2 ? element("kbd", {}, part) : part)));
}

export const rulesText = (rules) => [
  ...rules.instructions.map((text) => element("p", { dir: "auto" }, text)),
  element("p.touch-help", {}, words(`web.touch_${controlsOf(rules).help(rules)}`)),
  keyHelp(rules),
];

export function openRules(rules) {
  const title = words(`game.${rules.name}`);
  const close = element("button.primary", { onclick: () => dialog.close() }, words("web.close"));
  const dialog = element(
    "dialog.rules",
    { "aria-label": title, onclose: () => dialog.remove() },
    element("header", {}, element("h2", {}, title), close),
    element("div", { tabindex: 0 }, rulesText(rules)),
  );
  document.querySelector("main").append(dialog);
  dialog.showModal();
}
