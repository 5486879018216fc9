// The subject's way from the door to the last page. The server says what comes next.

import { call, pause } from "./api.js";
import { element, fill } from "./dom.js";
import { Keys } from "./keys.js";
import { closing, doorway, gameOver, instructions, questionPage, resumeDoor, sheet } from "./pages.js";
import { POLL_MS, play } from "./play.js";
import { setWords, words } from "./words.js";

const link = new URLSearchParams(location.search);
const welcome = await call("welcome");
setWords(welcome);
document.title = welcome.title;

const recruit = welcome.id_parameter ? link.get(welcome.id_parameter) : null;
const slot = JSON.stringify([location.pathname, welcome.round, recruit]);
// Where the browser forbids storage, the token lasts as long as the page.
const stored = (use) => {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
};

/** Set as soon as the instructions are left, so that keys typed from then on count. */
let keys = null;

/** Nothing is asked of the database before a press on Start, so a link's preview takes no place. */
async function enter() {
  const attempt = [...crypto.getRandomValues(new Uint8Array(20))].map((n) => n.toString(16).padStart(2, "0")).join("");
  async function join({ name, resume_code }) {
    keys = welcome.rules && new Keys(welcome.rules);
    const view = await call("join", { name, resume_code, id: recruit, attempt });
    if (!view.code) return view;
    keys?.close();
    if (view.code === "elsewhere") return resume_code ? { problem: words("web.wrong_code") } : view;
    return { problem: view.code === "stopped" ? words("web.stopped") : view.error };
  }
  if (welcome.rules) return instructions(welcome.rules, join, welcome.longest_name);
  const view = await doorway(welcome.title, join, welcome.longest_name);
  return view.code === "elsewhere" ? resumeDoor(welcome.title, join) : view;
}

async function answer({ token, page, resume_code }) {
  return questionPage(page, resume_code, async (answers) => {
    const view = await call("answer", { token, page: page.key, answers });
    return view.token || view.code === "unknown" ? view : { problem: view.error };
  });
}

async function playGame(view) {
  if (!keys && !view.game.played && !view.game.misses.length) {
    await instructions(view.rules, () => void (keys = new Keys(view.rules)));
  }
  const after = await play(view, keys || new Keys(view.rules));
  keys = null;
  if (after.outcome?.ended && (!after.done || after.page)) await gameOver(after);
  return after.page ? { ...after, outcome: null } : after;
}

/** Stay on the last page until the teacher reopens the round. A new round is offered there. */
async function finish(view) {
  closing(view);
  while (view.stopped || welcome.rules) {
    await pause(POLL_MS);
    if (document.hidden) continue;
    const now = await call("view", { token: view.token }, { once: true });
    if (now.token && now.round === welcome.round && now.stopped !== view.stopped) return now;
    if (now.token && now.round !== welcome.round) {
      const again = element("button.primary", { onclick: () => location.reload() }, words("web.next_round"));
      fill(document.querySelector("#next-round"), again);
      break;
    }
  }
}

if (link.has("new")) {
  stored((storage) => storage.removeItem(slot));
  link.delete("new");
  history.replaceState(null, "", `${location.pathname}${`?${link}`.replace(/\?$/, "")}`);
}
const token = stored((storage) => storage.getItem(slot));
let view = token ? await call("view", { token }) : { code: "unknown" };
while (view) {
  if (view.code === "unknown") view = await enter();
  else if (!view.token && view.done) view = closing(view);
  else if (!view.token) view = sheet(words("web.trouble"), element("p", {}, view.error));
  else {
    if (!welcome.longest_name) view.name = null;
    // Someone who declined or found the study full has no session, and may try the link again.
    stored((storage) => (view.done && !view.parts ? storage.removeItem(slot) : storage.setItem(slot, view.token)));
    view = await (view.done ? finish(view) : view.page ? answer(view) : playGame(view));
  }
}
