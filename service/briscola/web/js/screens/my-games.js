// The lists on the home screen.

import { fill, h, refill } from "../lib/dom.js";
import { sleep } from "../lib/sleep.js";
import { connection } from "../net/connection.js";
import { whenNews } from "../net/follow.js";
import { formatOf, mySeat, opponents, rulesOf, seatName, verdict } from "../text/describe.js";
import { date, t } from "../text/i18n.js";
import { avatar } from "../ui/avatar.js";
import { clock } from "../ui/clock.js";
import { icon, paged } from "../ui/controls.js";
import { section, setTitle } from "../ui/frame.js";

const REFRESH_MS = 20_000;

/** @param {Game} game */
function state(game) {
  if (game.outcome) {
    const figures = game.seats.map(({ points, wins }) => (game.rules.target === null ? points : wins));
    const mine = figures.splice(mySeat(game) ?? 0, 1);
    // The word joiners keep the score on one line.
    return [verdict(game), [...mine, ...figures].join("\u2060–\u2060"), date(game.updated_at)].join(" · ");
  }
  if (!game.turn) return rulesOf(game.rules);
  const { seat, deadline } = game.turn;
  if (!game.you?.your_turn) return `${t("they.turn", { name: seatName(game, seat) })} · ${formatOf(game.rules)}`;
  return [formatOf(game.rules), deadline && " · ", deadline && clock(deadline)];
}

/** @param {Game} game */
function row(game) {
  const me = mySeat(game);
  const others = game.seats.filter(({ seat }) => seat !== me);
  const href = me === null && game.invite ? `#/join/${game.invite.code}` : `#/game/${game.id}`;
  const words = h("span", { class: "who" }, h("b", { class: "name" }, opponents(game)), h("small", {}, state(game)));
  const face = avatar(others.find(({ player, bot }) => player || bot) ?? others[0]);
  return h("li", {}, h("a", { href }, face, words, icon("next")));
}

/** @param {HTMLElement} box @param {string} title @param {Game[]} games */
function drawList(box, title, games) {
  const versions = games.map(({ id, version }) => [id, version]);
  refill(box, versions, () => games.length > 0 && section(title, h("ul", { class: "rows" }, games.map(row))));
}

/** @param {import("../net/api.js").Api} api */
export function myGames(api) {
  const [awaiting, underWay, open, finished] = [h("div", { class: "awaiting" }), h("div"), h("div"), h("div")];
  let unfinished = "unknown";

  async function drawFinished() {
    const list = h("ul", { class: "rows" });
    const more = await paged(list, api.finished, row);
    fill(finished, list.hasChildNodes() && section(t("games.finished"), list, more));
  }

  /** @returns {Promise<number>} how many games await the player */
  async function refresh() {
    const [mine, playing, waiting, lobby] = await Promise.all([
      api.games({ turn: "me" }),
      api.games({ status: "playing" }),
      api.games({ status: "waiting" }),
      api.lobby(),
    ]);
    const theirs = playing.filter(({ id, you }) => you && !mine.some((game) => game.id === id));
    drawList(awaiting, t("you.turn"), mine);
    drawList(underWay, t("games.underWay"), [...theirs, ...waiting]);
    drawList(
      open,
      t("games.open"),
      lobby.items.filter((game) => mySeat(game) === null),
    );
    setTitle(mine.length ? `(${mine.length}) ${t("you.turn")}` : "");
    const ids = playing.map(({ id }) => id).join();
    if (ids !== unfinished) await drawFinished();
    unfinished = ids;
    return mine.length;
  }

  async function keepFresh() {
    for (;;) {
      // The service holds a reply only while no game awaits the player.
      if (await refresh()) await sleep(REFRESH_MS, api.signal, connection);
      else await whenNews(api.signal, api.untilMyTurn, async () => ({ items: [], next: null }));
    }
  }

  return { awaiting, others: [underWay, open, finished], keepFresh };
}
