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

/**
 * @param {Suit} suit @param {Style} style @param {number} size @param {number} x @param {number} y
 * @param {string} turn A further transform.
 */
function pip(suit, style, size, x, y, turn = "") {
  return svg("use", { href: `#${style}-${suit}`, transform: `translate(${x} ${y}) scale(${size / 100}) ${turn}` });
}

/** Swords and Italian clubs are long, so they cross or lean apart, as on the old packs.
 * @param {Suit} suit @param {string} rank @param {number} size @param {number[][]} places */
function longPips(suit, rank, size, places) {
  const [leftward, upright] = ["scale(-1 1)", "rotate(-32)"];
  if (rank === "2") return ["", leftward].map((turn) => pip(suit, "italian", 88, 50, 90, turn));
  if (rank === "3") return [21, 50, 79].map((x) => pip(suit, "italian", 62, x, x === 50 ? 74 : 106, upright));
  if (rank === "A") return [pip(suit, "italian", 82, 50, 89)];
  return places.map(([x, y]) => pip(suit, "italian", size * 1.22, x, y, x < 50 ? leftward : x > 50 ? "" : upright));
}

/** @param {Card} card @param {Style} style */
function picture(card, style) {
  const [rank, suit] = [rankOf(card), suitOf(card)];
  if (rank in PIPS) {
    const [size, ...figures] = PIPS[rank];
    const places = figures.flatMap((x, n) => (n % 2 ? [] : [[x, figures[n + 1]]]));
    const isLong = style === "italian" && (suit === "S" || suit === "C");
    const pips = isLong ? longPips(suit, rank, size, places) : places.map(([x, y]) => pip(suit, style, size, x, y));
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
    points > 0 && svg("path", { class: "worth", d: "M68 0h25v33l-12.5-5L68 33Z" }),
    points > 0 && svg("text", { class: "worth-figure", x: 80.5, y: 21 }, points),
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
