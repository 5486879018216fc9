// The subject's way from the door to the last page. The server says what comes next.

import { call, pause } from "./api.js";
import { element, fill } from "./dom.js";
import { Keys } from "./keys.js";
import { browserId, recall, remember } from "./memory.js";
import { closing, doorway, gameOver, instructions, notice, questionPage, resumeDoor, setResumeCode } from "./pages.js";
import { POLL_MS, play } from "./play.js";
import { setWords, words } from "./words.js";

const link = new URLSearchParams(location.search);
let welcome, recruit;
/** Set as soon as the instructions are left, so that keys typed from then on count. */
let keys = null;

/** Ask what the server now runs. True if that is another game or study than this page had. */
async function greet() {
  const offer = () => JSON.stringify({ ...welcome, round: null, stopped: null });
  const before = offer();
  welcome = await call("welcome");
  setWords(welcome);
  document.title = welcome.title;
  recruit = welcome.id_parameter ? link.get(welcome.id_parameter) : null;
  return offer() !== before;
}

async function roundChanged() {
  const { round } = await call("state", {}, { once: true });
  return Boolean(round) && round !== welcome.round;
}

function dropKeys() {
  keys?.close();
  keys = null;
}

/** The page may have been open across a new round, or a restart with another game. */
async function join({ name, resume_code, again } = {}) {
  const view = await call("join", { name, resume_code, again, id: recruit, browser: browserId() });
  const otherGame = view.token && view.round !== welcome.round && (await greet());
  if (otherGame || !view.game || view.done) dropKeys();
  if (view.token && name !== undefined) remember(name, "name");
  return view;
}

/** Nothing is stored before a press on Start, so a link's preview takes no place. */
async function enter() {
  const { refusal } = welcome.rules ? {} : await call("door", { id: recruit, browser: browserId() });
  if (refusal) return notice(welcome.title, refusal);
  let waiting = true;
  async function start(answers) {
    waiting = false;
    keys = welcome.rules && new Keys(welcome.rules);
    const view = await join(answers);
    if (!view.code) return view;
    if (view.code === "elsewhere") return answers.resume_code ? { problem: words("web.wrong_code") } : view;
    return { problem: view.error };
  }
  (async () => {
    for (await pause(POLL_MS); waiting; await pause(POLL_MS)) {
      if (!document.hidden && (await roundChanged()) && waiting && (await greet())) location.reload();
    }
  })();
  const name = { longest: welcome.longest_name, last: recall("name") };
  const view = await (welcome.rules ? instructions(welcome.rules, start, name) : doorway(welcome.title, start, name));
  return view.code === "elsewhere" ? resumeDoor(welcome.title, start) : view;
}

async function answer({ token, page }) {
  return questionPage(page, async (answers) => {
    const send = (token) => call("answer", { token, page: page.key, answers });
    let view = await send(token);
    // Nothing is stored before consent, so a restart or another tab may have ended what this one began.
    const overruled = view.page?.key === "declined" && answers.button !== "decline";
    if (page.key === "consent" && (view.code === "unknown" || overruled)) {
      view = await join();
      if (JSON.stringify(view.page) === JSON.stringify(page)) view = await send(view.token);
    }
    return view.token || ["unknown", "elsewhere"].includes(view.code) ? view : { problem: view.error };
  });
}

async function playGame(view) {
  if (!keys && !view.knows_rules && !view.game.played && !view.game.misses.length) {
    await instructions(view.rules, () => void (keys = new Keys(view.rules)));
  }
  const after = await play(view, keys || new Keys(view.rules));
  keys = null;
  if (after.outcome?.ended && (!after.done || after.page)) await gameOver(after);
  return after.page ? { ...after, outcome: null } : after;
}

/** Stay on the last page until the teacher reopens the round, or the subject plays again. */
function finish(view) {
  closing(view);
  const offer = (key, onclick, problem) =>
    fill(document.querySelector("#next-round"), element("button.primary", { onclick }, words(key)), problem);
  return new Promise(async (leave) => {
    let staying = !recruit; // A recruit has one visit.
    async function playAgain() {
      const next = await join({ name: recall("name") ?? "", again: true });
      if (next.code) return offer("game.play_again", playAgain, element("p.problem", {}, next.error));
      staying = false;
      leave(next);
    }
    if (welcome.rules && !view.stopped) offer("game.play_again", playAgain);
    for (; staying; await pause(POLL_MS)) {
      if (document.hidden) continue;
      // A new round of a study has nothing new for someone who has been through it.
      if ((await roundChanged()) && staying && ((await greet()) || welcome.rules)) {
        return offer("web.next_round", () => location.reload());
      }
      const now = view.stopped && (await call("view", { token: view.token }, { once: true }));
      if (now?.token && now.round === welcome.round && !now.stopped) return leave(now);
    }
  });
}

/** The server no longer knows a visit that this page was showing. */
async function lost() {
  const round = welcome.round;
  if ((await greet()) || round !== welcome.round) return enter();
  return notice(words("web.trouble"), words("web.erased"));
}

await greet();
if (link.has("new")) {
  for (const key of [[welcome.round, recruit], ["browser"], ["name"]]) remember(null, ...key);
  link.delete("new");
  history.replaceState(null, "", `${location.pathname}${`?${link}`.replace(/\?$/, "")}`);
}
const token = recall(welcome.round, recruit);
let view = token && (await call("view", { token }));
if (!view?.token) view = await enter();
while (view) {
  setResumeCode(view.resume_code);
  if (view.code === "unknown") view = await lost();
  else if (view.code === "elsewhere") view = await enter();
  else if (!view.token) view = notice(words("web.trouble"), view.error);
  else {
    if (!welcome.longest_name) view.name = null;
    // Someone who declined or found the study full has no session, and may try the link again.
    remember(view.done && !view.parts ? null : view.token, welcome.round, recruit);
    view = await (view.done ? finish(view) : view.page ? answer(view) : playGame(view));
  }
}
