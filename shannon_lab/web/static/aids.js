// Shannon's aids. The server logs each look-up.

import { call } from "./api.js";
import { UNAIDED, element, fill, passageText } from "./dom.js";
import { words } from "./words.js";

const AIDS = ["dictionary", "letters", "digrams", "trigrams", "initials", "words"];
const TYPING_PAUSE_MS = 350;

/** `nearest` is the text beside the next symbol, which the dialog would otherwise hide. */
export function openAids(token, rules, nearest) {
  let asked = 0;
  let timer;
  const about = element("p.muted");
  const table = element("ul.entries", { ...passageText(rules), tabindex: 0 });
  const query = element("input", {
    ...UNAIDED,
    ...passageText(rules),
    maxlength: 60,
    "aria-label": words("game.aid_dictionary"),
    oninput: () => {
      clearTimeout(timer);
      timer = setTimeout(() => lookUp("dictionary", query.value), TYPING_PAUSE_MS);
    },
  });
  const tabs = AIDS.map((aid) => element("button", { onclick: () => lookUp(aid) }, words(`game.aid_${aid}`)));

  async function lookUp(aid, letters) {
    const mine = ++asked;
    clearTimeout(timer);
    tabs.forEach((tab, number) => tab.setAttribute("aria-pressed", AIDS[number] === aid));
    query.hidden = aid !== "dictionary";
    const typedBefore = query.value;
    fill(about, words("game.working"));
    const reply = await call("aid", { token, aid, query: letters }, { quiet: true });
    if (mine !== asked) return;
    const entries = reply.entries ?? [];
    if (letters === undefined && query.value === typedBefore) query.value = reply.query ?? "";
    fill(about, reply.error ?? words(entries.length ? `game.aid_${aid}_about` : "game.aid_nothing"));
    const row = ([entry, share, said]) =>
      element("li", { "--share": share / entries[0][1] }, element("span", {}, entry), element("bdi", {}, said));
    fill(table, entries.map(row));
  }

  const cursor = element("span.cursor");
  const close = element("button.primary", { onclick: () => dialog.close() }, words("web.close"));
  const dialog = element(
    "dialog.aids",
    {
      "aria-label": words("game.aids"),
      onclose: () => {
        clearTimeout(timer);
        dialog.remove();
      },
    },
    element("header", {}, element("h2", {}, words("game.aids")), close),
    element("p.nearest", passageText(rules), rules.reverse ? [cursor, `${nearest}…`] : [`…${nearest}`, cursor]),
    element("div.tabs", {}, tabs),
    query,
    about,
    table,
  );
  document.querySelector("main").append(dialog);
  dialog.showModal();
  // On a phone, the focus in a field would bring up a keyboard over the table.
  (matchMedia("(pointer: coarse)").matches ? tabs[0] : query).focus();
  lookUp(AIDS[0]);
}
