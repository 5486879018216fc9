// An input counts only against what was on show when it began. Every control that `element` makes is guarded here.

/** Two presses within this time are one double press. Nobody has read a screen that is younger than this. */
export const GLANCE_MS = 400;
const CONTROLS = "button, a, label";

const shownAt = new WeakMap();
let touchedAt = 0;
let lastClick = {};
let lastKeyAt = -Infinity;

/** Keep a new control from taking a press that was meant for whatever stood in its place. */
export function guard(node) {
  if (!node.matches(CONTROLS)) return;
  shownAt.set(node, performance.now());
  node.setAttribute("aria-disabled", true);
  setTimeout(() => node.setAttribute("aria-disabled", node.hasAttribute("data-spent")), GLANCE_MS);
}

const isUnseen = (control, at) => at - shownAt.get(control) < GLANCE_MS;

/** Whether a key runs on from those pressed before `control` appeared. */
export const runsOn = (event, control) => isUnseen(control, event.timeStamp) && event.timeStamp - lastKeyAt < 2 * GLANCE_MS;

function screenClick(event) {
  const control = event.target.closest(CONTROLS);
  // A label passes its click on to its field.
  if (!control || (lastClick.control === control && event.target.matches("input"))) return;
  const at = event.detail ? touchedAt : event.timeStamp;
  const isSecond = lastClick.control === control && at - lastClick.at < GLANCE_MS && !control.hasAttribute("data-repeats");
  if (!isSecond && !isUnseen(control, at)) return void (lastClick = { control, at });
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("pointerdown", (event) => (touchedAt = event.timeStamp), true);
addEventListener("click", screenClick, true);
addEventListener("keydown", (event) => (lastKeyAt = event.timeStamp));
addEventListener("input", ({ target }) => target.type === "text" && (lastClick = {}));
