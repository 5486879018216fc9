// What this browser remembers. Where storage is forbidden, it lasts as long as the page.

const kept = new Map();
const slot = (key) => JSON.stringify([location.pathname, ...key]);

export function recall(...key) {
  try {
    return localStorage.getItem(slot(key)) ?? kept.get(slot(key));
  } catch {
    return kept.get(slot(key));
  }
}

/** A value of null forgets. */
export function remember(value, ...key) {
  kept.set(slot(key), value);
  try {
    if (value === null) localStorage.removeItem(slot(key));
    else localStorage.setItem(slot(key), value);
  } catch {}
}

/** A random id, by which the server knows that this is the same person. */
export function browserId() {
  if (!recall("browser")) {
    const bytes = [...crypto.getRandomValues(new Uint8Array(20))];
    remember(bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""), "browser");
  }
  return recall("browser");
}
