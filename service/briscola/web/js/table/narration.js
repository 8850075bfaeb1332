// The table in words: for the line above the hand, the replay, and screen readers.

import { cardName } from "../cards/pack.js";
import { mySeat, seatName, verdict } from "../text/describe.js";
import { duration, t } from "../text/i18n.js";
import { secondsUntil } from "../ui/clock.js";

const WORTH_SAYING_SECONDS = 120;

/** @typedef {import("../text/describe.js").Company} Company */

/**
 * A sentence about a seat, in the second person when it is the viewer's.
 * @param {Company} company @param {number} seat
 * @param {"turn" | "plays" | "autoplays" | "takes" | "draws" | "left" | "timed_out" | "winsDeal" | "wins61"} verb
 * @param {Record<string, string | number>} values
 */
function about(company, seat, verb, values = {}) {
  return t(`${seat === mySeat(company) ? "you" : "they"}.${verb}`, { name: seatName(company, seat), ...values });
}

/** @param {Company} company @param {{seat: number, points: number}} trick */
export function trickTaken(company, { seat, points }) {
  return about(company, seat, "takes", { points: t("points", { n: points }) });
}

/** @param {Company} company @param {number | null} winner */
export function dealTaken(company, winner) {
  const running = company.rules.format === "running_total";
  if (winner === null) return t(running ? "deal.carriesOn" : "deal.tied");
  return about(company, winner, running ? "wins61" : "winsDeal");
}

/** @param {Company} company @param {import("./scene.js").Scene} scene */
export function status(company, { taken, turn, places, trick }) {
  if (taken) return trickTaken(company, taken);
  if (!turn) return "";
  const isOddCard = trick.length === 0 && places.flatMap(({ hand }) => hand).length === 1;
  return about(company, turn.seat, "turn") + (isOddCard ? ` · ${t("trick.oneCard")}` : "");
}

/** The status, with the time left if that is short. @param {Company} company @param {import("./scene.js").Scene} scene */
export function turnAloud(company, scene) {
  const seconds = scene.turn?.deadline ? secondsUntil(scene.turn.deadline) : 0;
  const hurry = seconds > 0 && seconds <= WORTH_SAYING_SECONDS;
  return status(company, scene) + (hurry ? `, ${t("clock.left", { time: duration(seconds) })}` : "");
}

/** Empty for an event that is not worth a sentence. @param {Company} company @param {GameEvent} event */
export function sentence(company, event) {
  switch (event.type) {
    case "deal_started":
      return t("deal.started", { n: event.deal, card: cardName(event.trump_card) });
    case "card_played":
      return about(company, event.seat, event.auto ? "autoplays" : "plays", { card: cardName(event.card) });
    case "trick_won":
      return trickTaken(company, event);
    case "card_drawn":
      return event.card ? about(company, event.seat, "draws", { card: cardName(event.card) }) : "";
    case "deal_ended":
      return dealTaken(company, event.winner);
    case "seat_left":
      return about(company, event.seat, event.reason);
    case "game_ended":
      return verdict(company);
    case "rematch_offered":
      return t("end.rematchOffered");
    default:
      return "";
  }
}
