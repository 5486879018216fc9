// Talking to the server. Sending a request twice is harmless, so each is repeated until it is answered.

import { words } from "./words.js";

const PATIENCE_MS = 1500;
const banner = document.querySelector("#banner");

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

/**
 * The server's reply. A refusal has a `code`. A `quiet` call shows no banner, and a `patient` one may take long.
 * One made `once` is not repeated, and its reply says whether to try `again`.
 */
export async function call(name, body = {}, { quiet = false, patient = quiet, once = false } = {}) {
  if (once) return attempt(name, body, PATIENCE_MS);
  const tell = (text) => {
    if (!quiet && banner.textContent !== text) banner.textContent = text;
  };
  const slow = setTimeout(() => patient || tell(words("game.saving")), PATIENCE_MS);
  for (let wait = 250; ; wait = Math.min(wait * 2, 3000)) {
    const reply = await attempt(name, body, patient ? 300_000 : 10_000);
    clearTimeout(slow);
    if (!reply.again) {
      tell("");
      return reply;
    }
    tell(words(reply.code === "not_saved" ? "web.not_saved" : "web.offline") || "Connecting…");
    // A whole class must not come back in the same instant.
    await pause(wait * (0.5 + Math.random()));
  }
}

async function attempt(name, body, timeout) {
  const abandon = new AbortController();
  const timer = setTimeout(() => abandon.abort(), timeout);
  try {
    const response = await fetch(`api/${name}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: abandon.signal,
    });
    return { ...(await response.json()), again: response.status >= 500 || [408, 429].includes(response.status) };
  } catch {
    return { again: true };
  } finally {
    clearTimeout(timer);
  }
}
