import { back, face } from "../cards/face.js";
import { h, refill, set } from "../lib/dom.js";
import { seatName } from "../text/describe.js";
import { t } from "../text/i18n.js";
import { avatar } from "../ui/avatar.js";
import { flyFrom } from "./motion.js";

/** @typedef {import("./scene.js").Scene} Scene */

/** One player's place: their name, their score and, unless it is the near one, their cards. */
export class SeatView {
  #plate = h("div", { class: "plate" });
  #fan = h("div", { class: "fan" });

  /** @param {import("../text/describe.js").Company} company @param {number} seat @param {string} side */
  constructor(company, seat, side) {
    this.seat = seat;
    this.side = side;
    this.sitter = company.seats[seat];
    this.name = seatName(company, seat);
    const attributes = { class: "seat", "data-side": side, role: "group", "aria-label": this.name };
    this.element = h("div", attributes, this.#plate, side !== "near" && this.#fan);
  }

  /** Where this seat's cards come from, and where its tricks go. */
  rect() {
    return (this.#fan.lastElementChild ?? this.#plate).getBoundingClientRect();
  }

  /** @param {Scene} scene @param {DOMRect} stock */
  draw(scene, stock) {
    const { hand, ...score } = scene.places[this.seat];
    const deals = scene.dealer === this.seat;
    set(this.element, {
      "data-turn": scene.turn?.seat === this.seat,
      "data-takes": scene.taken?.seat === this.seat,
      "data-left": score.left,
    });
    refill(this.#plate, [score, deals], () => [
      avatar(this.sitter),
      h("span", { class: "name" }, this.name),
      tally(scene, this.seat),
      deals &&
        h("span", { class: "dealer", role: "img", "aria-label": t("dealer"), title: t("dealer") }, t("dealer")[0]),
    ]);
    if (this.side !== "near") this.#drawFan(hand, stock);
  }

  /** @param {(Card | null)[]} hand @param {DOMRect} stock */
  #drawFan(hand, stock) {
    const held = this.#fan.childElementCount;
    if (!refill(this.#fan, hand, () => hand.map((card) => (card ? face(card) : back())))) return;
    const open = hand.some(Boolean);
    set(this.#fan, { "data-open": open, role: open ? "group" : "img", "aria-label": t("cards", { n: hand.length }) });
    for (const [n, card] of [...this.#fan.children].slice(held).entries()) flyFrom(card, stock, 1 + n * 90);
  }
}

/** @param {Scene} scene @param {number} seat */
function tally({ rules, places }, seat) {
  const { points, total, wins, left } = places[seat];
  const stars = { class: "wins", role: "img", "aria-label": t("score.winsOf", { n: wins, target: rules.target ?? 1 }) };
  return h(
    "span",
    { class: "tally" },
    h("b", { class: "points", role: "img", "aria-label": t("points", { n: points }) }, points),
    total > 0 && h("span", { role: "img", "aria-label": t("score.carried", { n: total }) }, `+${total}`),
    rules.target !== null && h("span", stars, `★${wins}`),
    left && h("span", {}, t("seat.left")),
  );
}
