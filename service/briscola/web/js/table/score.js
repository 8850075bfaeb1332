// The score, as a sheet of all deals, and as the panels that end a deal and a game.

import { h } from "../lib/dom.js";
import { mySeat, rulesOf, seatName, verdict } from "../text/describe.js";
import { t } from "../text/i18n.js";
import { avatar } from "../ui/avatar.js";
import { icon } from "../ui/controls.js";
import { dealTaken } from "./narration.js";

/** @typedef {import("../text/describe.js").Company} Company */
/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {import("../lib/dom.js").Child} Child */

const ALL_POINTS = 120;

/** @param {string} heading @param {(Child | Child[])[]} cells */
function row(heading, cells) {
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, heading),
    cells.map((cell) => h("td", {}, cell)),
  );
}

/** @param {Company} company @param {Scene} scene */
export function scoreSheet(company, { rules, places, results, deal }) {
  const names = places.map((_, seat) => h("th", { scope: "col", class: "name" }, seatName(company, seat)));
  const star = () => h("span", { class: "star", role: "img", "aria-label": t("score.won") }, "★");
  const scored = results.map(({ number, points, winner }) =>
    row(
      t("deal.number", { n: number }),
      points.map((figure, seat) => [figure, seat === winner && star()]),
    ),
  );
  /** @param {string} heading @param {(place: Scene["places"][number]) => Child} figure */
  const sums = (heading, figure) => row(heading, places.map(figure));
  const table = h(
    "table",
    { class: "score" },
    h("thead", {}, h("tr", {}, h("td"), names)),
    h("tbody", {}, scored, results.length < deal && sums(t("deal.number", { n: deal }), ({ points }) => points)),
    h(
      "tfoot",
      {},
      rules.format === "running_total" && sums(t("score.total"), ({ total, points }) => total + points),
      rules.target !== null && sums(t("score.wins"), ({ wins }) => `${wins} / ${rules.target}`),
    ),
  );
  return h("div", { class: "stack close" }, table, h("p", { class: "muted" }, rulesOf(rules)));
}

/** @param {Company} company @param {Scene} scene @param {number[]} [ranks] Each seat's place, once the game is over. */
function standings(company, { rules, places }, ranks) {
  const lines = places.map((place, seat) => ({ ...place, seat, score: place.total + place.points }));
  lines.sort((a, b) => (ranks ? ranks[a.seat] - ranks[b.seat] : 0) || b.score - a.score);
  const items = lines.map(({ seat, score, points, total, wins, left }) => {
    const byWins = Boolean(ranks) && rules.target !== null;
    const notes = [
      left && t("seat.left"),
      !byWins && total > 0 && `${total} + ${points}`,
      !byWins && rules.target !== null && t("score.winsOf", { n: wins, target: rules.target }),
    ];
    const bar = h("span", { class: "share-bar" });
    bar.style.setProperty("--share", String(Math.min(1, byWins ? wins / (rules.target ?? 1) : score / ALL_POINTS)));
    return h(
      "li",
      { value: ranks?.[seat] },
      ranks && h("span", { class: "rank" }, ranks[seat]),
      avatar(company.seats[seat]),
      h(
        "span",
        { class: "who" },
        h("span", { class: "name" }, seatName(company, seat)),
        bar,
        h("small", {}, notes.filter(Boolean).join(" · ")),
      ),
      h(
        "b",
        {
          role: "img",
          "aria-label": byWins ? t("score.winsOf", { n: wins, target: rules.target ?? 1 }) : t("points", { n: score }),
        },
        byWins ? `★ ${wins}` : score,
      ),
    );
  });
  return h("ol", { class: "standings" }, items);
}

/** @param {Company} company @param {Scene} scene @param {Child} action */
export function dealEnd(company, scene, action) {
  return h(
    "section",
    { class: "panel stack" },
    h("p", { class: "muted" }, t("deal.number", { n: scene.deal })),
    h("h2", {}, dealTaken(company, scene.results.at(-1)?.winner ?? null)),
    standings(company, scene),
    action,
  );
}

/** @param {Company} company @param {Scene} scene @param {Child[]} actions */
export function gameEnd(company, scene, actions) {
  const { winner, places, reason } = company.outcome ?? {};
  const won = winner !== null && winner === mySeat(company);
  return h(
    "section",
    { class: "panel stack ending", "data-won": won },
    h("span", { class: "crest" }, icon(won ? "trophy" : "cards")),
    h("h2", { tabindex: -1 }, verdict(company)),
    reason === "forfeit" && h("p", { class: "muted" }, t("end.forfeit")),
    standings(company, scene, places),
    actions,
  );
}
