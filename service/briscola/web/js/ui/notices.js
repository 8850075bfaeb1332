import { byId, fill, h } from "../lib/dom.js";
import { Refusal } from "../net/http.js";
import { duration, hasText, t } from "../text/i18n.js";

const TOAST_MS = 6000;
const LINES_KEPT = 12;
let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  fill(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), TOAST_MS);
}

addEventListener("hashchange", () => toast(""));

/** Say something to a screen reader alone. @param {string} text */
export function narrate(text) {
  const log = byId("narration");
  log.append(h("p", {}, text));
  if (log.childElementCount > LINES_KEPT) log.firstElementChild?.remove();
}

/** Something that the player has to put right, in their language. */
export class Mistake extends Error {}

/** @param {unknown} error */
export function explain(error) {
  if (error instanceof Mistake) return error.message;
  if (!(error instanceof Refusal)) {
    reportError(error);
    return t("error.internal_error");
  }
  const key = `error.${error.code}`;
  return hasText(key) ? t(key, { time: duration(error.retryAfter) }) : error.message;
}

/** A `catch` handler that puts a refusal in this screen's own words. @param {Problem["code"]} code @param {string} text */
export function meaning(code, text) {
  return (/** @type {unknown} */ error) => {
    throw error instanceof Refusal && error.code === code ? new Mistake(text) : error;
  };
}

/** Tell the player what went wrong, unless it is only that they have left the screen. @param {unknown} error */
export function complain(error) {
  if (!(error instanceof DOMException && error.name === "AbortError")) toast(explain(error));
}
