// An input counts only against what was on show when it began. Every control that `element` makes is guarded here.

/** Two presses within this time are one double press. Nobody has read a screen that is younger than this. */
export const GLANCE_MS = 400;
const CONTROLS = "button, a, label";

const shownAt = new WeakMap();
let touchedAt = null;
let lastClick = {};
let lastKeyStamp = -Infinity;

/** Keep a new control from taking a press that was meant for whatever stood in its place. */
export function guard(node) {
  if (!node.matches(CONTROLS)) return;
  shownAt.set(node, performance.now());
  node.setAttribute("aria-disabled", true);
  setTimeout(() => node.hasAttribute("data-spent") || node.removeAttribute("aria-disabled"), GLANCE_MS);
}

const isUnseen = (control, at = performance.now()) => at - shownAt.get(control) < GLANCE_MS;

/** Whether a key runs on from those pressed before `control` appeared. */
export const runsOn = (event, control) => isUnseen(control) && event.timeStamp - lastKeyStamp < 2 * GLANCE_MS;

/** The second half of a double click lands on the same control, or on one that has taken its place. */
function isSecondHalf(control, stamp) {
  if (!(stamp - lastClick.stamp < GLANCE_MS)) return false;
  return control === lastClick.control ? !control.hasAttribute("data-repeats") : !lastClick.control.isConnected;
}

function screenClick(event) {
  const control = event.target.closest(CONTROLS);
  // A key or a screen reader clicks without touching.
  const began = (event.detail && touchedAt) || performance.now();
  touchedAt = null;
  // A label passes its click on to its field.
  if (!control || (lastClick.control === control && event.target.matches("input"))) return;
  if (isUnseen(control, began) || isSecondHalf(control, event.timeStamp)) {
    event.preventDefault();
    event.stopPropagation();
  } else lastClick = { control, stamp: event.timeStamp };
}

addEventListener("pointerdown", () => (touchedAt = performance.now()), true);
addEventListener("click", screenClick, true);
addEventListener("keydown", (event) => (lastKeyStamp = event.timeStamp));
addEventListener("input", ({ target }) => target.type === "text" && (lastClick = {}));
