// Cards as SVG, 100 by 150, put together from the drawings in art/.

import { h, svg } from "../lib/dom.js";
import { cardLabel, pointsOf, rankIndex, rankOf, suitOf, suitStyle } from "./pack.js";

/** @typedef {import("./pack.js").Style} Style */

/** For each rank: the size of a pip, then the x and y of each. @type {Record<string, number[]>} */
const PIPS = {
  A: [58, 50, 89],
  2: [44, 50, 63, 50, 115],
  3: [38, 50, 62, 28, 113, 72, 113],
  4: [35, 29, 64, 71, 64, 29, 116, 71, 116],
  5: [31, 26, 58, 74, 58, 50, 90, 26, 122, 74, 122],
  6: [29, 30, 55, 70, 55, 30, 90, 70, 90, 30, 125, 70, 125],
  7: [26, 23, 54, 77, 54, 50, 72, 23, 90, 77, 90, 23, 126, 77, 126],
};

/** @param {Suit} suit @param {Style} style @param {number} size @param {number} x @param {number} y */
function pip(suit, style, size, x, y) {
  return svg("use", { href: `#${style}-${suit}`, transform: `translate(${x} ${y}) scale(${size / 100})` });
}

/** @param {Card} card @param {Style} style */
function picture(card, style) {
  const [rank, suit] = [rankOf(card), suitOf(card)];
  if (rank in PIPS) {
    const [size, ...places] = PIPS[rank];
    const pips = places.flatMap((x, n) => (n % 2 ? [] : pip(suit, style, size, x, places[n + 1])));
    return rank === "A" ? [svg("use", { href: "#ace-wreath" }), ...pips] : pips;
  }
  return [
    svg("use", { href: "#court-niche" }),
    svg("use", { href: `#court-${rank === "Q" && style === "italian" ? "cavalier" : rank}` }),
    svg("circle", { class: "medal", cx: 50, cy: 131, r: 14 }),
    pip(suit, style, 20, 50, 131),
  ];
}

/** @param {Card} card @param {Style} style */
export function face(card, style = suitStyle()) {
  const points = pointsOf(card);
  const drawing = svg(
    "svg",
    { viewBox: "0 0 100 150", class: `${style}-${suitOf(card)}`, "aria-hidden": true },
    picture(card, style),
    svg("text", { class: "index", x: 17, y: 29 }, rankIndex(rankOf(card), style)),
    pip(suitOf(card), style, 21, 41, 19),
    points > 0 && svg("circle", { class: "worth", cx: 81, cy: 19, r: 13 }),
    points > 0 && svg("text", { class: "worth-figure", x: 81, y: 24.8 }, points),
  );
  return h("span", { class: "card", role: "img", "aria-label": cardLabel(card), "data-card": card }, drawing);
}

export function back() {
  const drawing = svg("svg", { viewBox: "0 0 100 150" }, svg("use", { href: "#card-back" }));
  return h("span", { class: "card", "aria-hidden": true }, drawing);
}

/** @param {Suit} suit */
export function suitMark(suit) {
  const attributes = { class: "suit-mark", viewBox: "-64 -64 128 128", "aria-hidden": true };
  return svg("svg", attributes, svg("use", { href: `#${suitStyle()}-${suit}` }));
}
