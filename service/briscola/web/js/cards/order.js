import { h } from "../lib/dom.js";
import { t } from "../text/i18n.js";
import { face } from "./face.js";
import { RANKS } from "./pack.js";

/** A whole suit, strongest first. @param {Suit} suit */
export function cardOrder(suit) {
  return h(
    "div",
    { class: "order" },
    h("p", {}, t("order.explained")),
    h(
      "ol",
      {},
      RANKS.map((rank) => h("li", {}, face(rank + suit))),
    ),
  );
}
