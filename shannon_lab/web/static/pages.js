// The screens that are not games. Each gives a promise of what the subject did.

import { UNAIDED, element, fill, show } from "./dom.js";
import { runsOn } from "./guard.js";
import { resultSection } from "./result.js";
import { rulesText } from "./rules.js";
import { words } from "./words.js";

const paragraphs = (texts) => texts.map((text) => element("p", { dir: "auto" }, text));

let resumeCode = null;
/** It stands at the foot of every page from now on. */
export const setResumeCode = (code) => (resumeCode = code);

function sheet(title, ...parts) {
  const foot = resumeCode && element("p.muted", {}, words("web.keep_code", { code: resumeCode }));
  show(element("div.sheet", {}, element("h1", { dir: "auto" }, title), ...parts, foot));
}

export const notice = (title, text) => sheet(title, paragraphs([text]));

/**
 * A screen with a form. `submit(answers)` gives a value to leave with, or {problem} to stay.
 * Where there is one button, Enter presses it from anywhere. Among several, it presses the first only from
 * a field of text, so that consent is never given by a stray key. In any field but the last, it moves on.
 */
function formSheet(title, parts, buttons, submit) {
  return new Promise((leave) => {
    const listening = new AbortController();
    const problem = element("p.problem", { role: "alert" });
    const single = buttons.length === 1;
    let busy = false;
    const row = buttons.map(({ value, label }) =>
      element(single ? "button.primary" : "button", { type: "button", onclick: () => send(value) }, label),
    );
    const onsubmit = (event) => event.preventDefault();
    const form = element("form", { onsubmit }, parts, problem, element("div.buttons", {}, row));

    async function send(button) {
      if (busy || !form.reportValidity()) return;
      busy = true;
      fill(problem);
      const result = await submit({ ...Object.fromEntries(new FormData(form)), button });
      busy = false;
      if (result?.problem) return fill(problem, result.problem);
      listening.abort();
      leave(result);
    }

    function onKey(event) {
      if (event.key !== "Enter" || event.isComposing) return;
      if (event.repeat) return event.preventDefault();
      if (busy || event.target.closest("button, a") || !(single || event.target.type === "text")) return;
      event.preventDefault();
      const fields = [...form.querySelectorAll("input")];
      const following = event.target.name && fields.slice(fields.indexOf(event.target)).find(({ name }) => name !== event.target.name);
      if (following) following.focus();
      else if (!runsOn(event, row[0])) send(buttons[0].value);
    }

    document.addEventListener("keydown", onKey, { signal: listening.signal });
    sheet(title, form);
  });
}

function nameField({ longest: maxlength, last: value } = {}) {
  if (!maxlength) return [];
  return [
    element("label.asked", { for: "name" }, words("web.name")),
    element("input", { ...UNAIDED, id: "name", name: "name", dir: "auto", maxlength, value, enterkeyhint: "go" }),
  ];
}

export function instructions(rules, submit, name) {
  const parts = [
    nameField(name),
    rulesText(rules),
    element("p.muted", {}, words("game.saved")),
  ];
  return formSheet(words(`game.${rules.name}`), parts.flat(), [{ label: words("web.start") }], submit);
}

export function doorway(title, submit, name) {
  const parts = [...paragraphs([words("web.doorway")]), ...nameField(name)];
  return formSheet(title, parts, [{ label: words("web.start") }], submit);
}

export function resumeDoor(title, submit) {
  const field = question({ key: "resume_code", prompt: words("web.resume_code"), choices: [], required: true }, 0);
  return formSheet(title, [...paragraphs([words("web.elsewhere")]), field], [{ label: words("web.continue") }], submit);
}

export function questionPage(page, submit) {
  const parts = [...paragraphs(page.paragraphs), ...page.questions.map(question)];
  return formSheet(page.title, parts, page.buttons, submit);
}

function question({ key, prompt, choices, required }, number) {
  const [name, id] = [key, `question-${number}`];
  if (!choices.length) {
    const field = element("input", { ...UNAIDED, id, name, required, dir: "auto", maxlength: 2000 });
    return element("div", {}, element("label.asked", { for: id, dir: "auto" }, prompt), field);
  }
  const choice = ({ value, label }) =>
    element("label.choice", { dir: "auto" }, element("input", { type: "radio", name, value, required }), label);
  return element("fieldset", {}, element("legend", { dir: "auto" }, prompt), choices.map(choice));
}

/** The last symbol's result, which the game's own screen had no time to show. */
const lastWords = ({ outcome }) => outcome?.settled && element("p.muted", {}, outcome.words);

/** The end of a game that has more after it. */
export function gameOver(view) {
  const parts = [
    lastWords(view),
    view.notice && element("p", {}, view.notice),
    view.results && resultSection(view.token, view.outcome.part),
  ];
  return formSheet(words("web.game_over"), parts, [{ label: words("web.continue") }], () => {});
}

export function closing(view) {
  const { page, completion_code: code, redirect_url: href } = view;
  const said = page?.paragraphs ?? [];
  const onward = words(page?.key === "finished" ? "web.return" : "web.leave");
  const shown = code && !said.some((text) => text.includes(code));
  sheet(
    page?.title ?? words(view.stopped ? "web.stopped" : "game.thanks"),
    lastWords(view),
    view.name && element("p.muted", {}, words("web.played_as", view)),
    paragraphs(said),
    shown && element("div.card", {}, element("p", {}, words("web.code")), element("p.code", { translate: "no" }, code)),
    href && element("div.buttons", {}, element("a.button.primary", { href, rel: "noreferrer" }, onward)),
    element("div.buttons", { id: "next-round", role: "status" }),
    view.results && view.game?.played > 0 && resultSection(view.token, view.part),
  );
}
