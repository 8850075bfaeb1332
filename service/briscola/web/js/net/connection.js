// What is known of the line to the service: whether it works, when to doubt it, and what time it is there.

/** Sends "wake" when open requests may have died unnoticed, and "change" when `isOffline()` may have changed. */
export const connection = new EventTarget();

const wake = () => connection.dispatchEvent(new Event("wake"));
addEventListener("online", wake);
addEventListener("offline", wake);
document.addEventListener("visibilitychange", wake);

// Not `navigator.onLine`: it is true behind a dead router, and false beside a working local server.
const failing = new Set();

export function isOffline() {
  return failing.size > 0;
}

/** @param {object} request @param {boolean} isFailing */
export function report(request, isFailing) {
  if (failing.has(request) === isFailing) return;
  if (isFailing) failing.add(request);
  else failing.delete(request);
  connection.dispatchEvent(new Event("change"));
}

const TOLERATED_SKEW_MS = 2000;
let skew = 0;

/** @param {string | null} date A reply's Date header, which is rounded down to the second. */
export function learnTime(date) {
  const ahead = Date.parse(date ?? "") + 500 - Date.now();
  if (!Number.isNaN(ahead)) skew = Math.abs(ahead) > TOLERATED_SKEW_MS ? ahead : 0;
}

/** The time by the service's clock, which is the one that deadlines go by. */
export function serverNow() {
  return Date.now() + skew;
}
