// The interface's strings, which come from the server in the study's language.

import { glyph } from "./dom.js";

let strings = {};
/** What each game declares, by its name. */
export let games = {};

export function setWords(welcome) {
  ({ strings, games } = welcome);
  document.documentElement.lang = welcome.language;
  if (/^(ar|fa|he|ur|yi)$/.test(welcome.language)) document.documentElement.dir = "rtl";
}

export function words(key, values = {}) {
  return (strings[key] ?? "").replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

export const named = (symbol) => `“${symbol === " " ? words("game.space") : glyph(symbol)}”`;
export const percent = (share) => `${Number((share * 100).toFixed(1))}%`;
export const bits = (value) => (value == null ? "–" : value.toFixed(2));
