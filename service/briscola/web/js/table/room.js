// The board with its surroundings: the bar's buttons and, on a wide screen, the score and the order beside it.

import { cardOrder } from "../cards/order.js";
import { suitOf } from "../cards/pack.js";
import { h, refill } from "../lib/dom.js";
import { t } from "../text/i18n.js";
import { iconButton } from "../ui/controls.js";
import { section, showTable } from "../ui/frame.js";
import { openSheet } from "../ui/sheet.js";
import { scoreSheet } from "./score.js";

/**
 * @param {string} title @param {import("../text/describe.js").Company} company @param {HTMLElement} table
 * @param {() => import("./scene.js").Scene} scene
 * @returns {() => void} brings the side up to date
 */
export function showRoom(title, company, table, scene) {
  const order = () => cardOrder(suitOf(scene().trumpCard));
  const score = () => scoreSheet(company, scene());
  const tools = h(
    "div",
    { class: "narrow-only" },
    iconButton("cards", t("order"), () => openSheet(t("order"), order())),
    iconButton("score", t("score"), () => openSheet(t("score"), score())),
  );
  const [scoreBox, orderBox] = [h("div"), h("div")];
  const side = h(
    "div",
    { class: "side stack", tabindex: 0 },
    section(t("score"), scoreBox),
    section(t("order"), orderBox),
  );
  showTable(title, [tools], table, side);

  return () => {
    const { places, results, trumpCard } = scene();
    refill(scoreBox, [results, places.map(({ points, wins }) => [points, wins])], score);
    refill(orderBox, trumpCard, order);
  };
}

/** Keys for a table, except while they mean something else.
 * @param {AbortSignal} signal @param {(key: string) => void} listener */
export function onKeys(signal, listener) {
  /** @param {KeyboardEvent} event */
  const heed = (event) => {
    const taken = event.target instanceof HTMLInputElement || document.querySelector("dialog[open]");
    if (!(taken || event.altKey || event.ctrlKey || event.metaKey))
      listener(event.repeat && /\d/.test(event.key) ? "" : event.key);
  };
  addEventListener("keydown", heed, { signal });
}
