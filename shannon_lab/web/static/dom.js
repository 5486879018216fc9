// Building elements. Text only ever becomes a text node, so nothing that a user wrote is read as markup.

import { guard } from "./guard.js";

export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = ["svg", "polyline", "line"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  fill(node, ...children);
  guard(node);
  return node;
}

/** Replace a node's children. Those that are false or null are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter((child) => child !== false && child != null));
}

/** Replace the screen, and tell a screen reader by moving to its heading. */
export function show(screen) {
  fill(document.querySelector("main"), screen);
  scrollTo(0, 0);
  const heading = screen.querySelector("h1");
  heading?.setAttribute("tabindex", "-1");
  heading?.focus({ preventScroll: true });
}

/** The attributes of anything that holds the passage's own text. */
export const passageText = ({ language, rtl }) => ({ lang: language, dir: rtl ? "rtl" : "ltr", translate: "no" });

/** The attributes of a field in which a phone must not suggest or correct. */
export const UNAIDED = { autocomplete: "off", autocorrect: "off", autocapitalize: "none", spellcheck: "false", writingsuggestions: "false" };

/** A symbol that can stand alone: a space or half-space gets a mark, and a vowel sign something to sit on. */
export const glyph = (symbol) => symbol.replaceAll(" ", "␣").replaceAll("\u200c", "¦").replace(/^\p{M}/u, "◌$&");
