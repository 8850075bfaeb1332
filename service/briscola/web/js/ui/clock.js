import { h, set } from "../lib/dom.js";
import { serverNow } from "../net/connection.js";
import { duration, t } from "../text/i18n.js";

const URGENT_SECONDS = 10;

/** @param {string} deadline */
export function secondsUntil(deadline) {
  return Math.max(0, Math.ceil((Date.parse(deadline) - serverNow()) / 1000));
}

/** @param {Element} clock */
function tick(clock) {
  const seconds = secondsUntil(clock.getAttribute("data-deadline") ?? "");
  const digits = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const text = t("clock.left", { time: seconds < 3600 ? digits : duration(seconds) });
  if (clock.textContent !== text) clock.textContent = text;
  set(clock, { "data-urgent": seconds <= URGENT_SECONDS });
}

/** The time left, which keeps itself up to date for as long as it is on the page. @param {string} deadline */
export function clock(deadline) {
  const element = h("span", { class: "clock", role: "timer", "data-deadline": deadline });
  tick(element);
  return element;
}

setInterval(() => document.querySelectorAll(".clock").forEach(tick), 500);
