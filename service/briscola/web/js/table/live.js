// A game in play, or just over: the board, its director, and what the player can do.

import { cardName } from "../cards/pack.js";
import { fill, h, refill, set } from "../lib/dom.js";
import { sitDown } from "../navigation.js";
import { formatOf } from "../text/describe.js";
import { t } from "../text/i18n.js";
import { button, icon, iconButton } from "../ui/controls.js";
import { link, setTitle } from "../ui/frame.js";
import { narrate } from "../ui/notices.js";
import { confirmed } from "../ui/sheet.js";
import { Board } from "./board.js";
import { Director } from "./director.js";
import { turnAloud } from "./narration.js";
import { onKeys, showRoom } from "./room.js";
import { dealEnd, gameEnd } from "./score.js";

/** @param {import("../net/api.js").Api} api @param {Game} first @returns {(game: Game) => void} takes the news */
export function showLiveTable(api, first) {
  const title = formatOf(first.rules);
  /** @type {{card: Card, move: number | null} | null} */
  let advice = null;

  const board = new Board(first, first.you ? (card) => director.play(card) : undefined);
  const director = new Director(api, first, {
    draw,
    sweep: (seat) => board.sweep(seat),
    showDealEnd: (over) => {
      const next = button(t("deal.next"), () => director.hurry(), "button primary");
      fill(board.overlay, over && dealEnd(first, director.scene, next));
    },
  });
  const drawSide = showRoom(title, first, board.element, () => director.scene);

  const hintButton = button([icon("hint"), t("hint")], askForHint, "chip");
  const againstBots = first.seats.filter(({ bot }) => !bot).length === 1;
  const tools = [againstBots && hintButton, iconButton("leave", t("leave.game"), leave)];

  function draw() {
    const { game, scene, playable } = director;
    const hint = playable && advice?.move === game.next_move ? advice.card : null;
    board.draw(scene, { playable, hint, caption: hint ? t("hint.play", { card: cardName(hint) }) : undefined });
    drawSide();
    setTitle(playable ? `● ${t("you.turn")}` : title);
    set(hintButton, { "aria-disabled": !playable });
    const role = game.status !== "playing" ? "over" : game.you ? "playing" : "watching";
    refill(board.tools, role, () =>
      role === "playing" ? tools : role === "watching" && h("span", { class: "caption" }, t("watching")),
    );
    if (game.outcome) drawEnding(game);
  }

  /** @param {Game} game */
  function drawEnding(game) {
    const rematch = async () => sitDown(await api.rematch(game.id));
    const changed = refill(board.overlay, game.rematch, () =>
      gameEnd(game, director.scene, [
        game.you && game.rematch && h("p", {}, t("end.rematchOffered")),
        game.you && button(t(game.rematch ? "end.joinRematch" : "end.rematch"), rematch, "button primary"),
        h("div", { class: "buttons" }, link(`#/replay/${game.id}`, t("replay")), link("#/", t("home"))),
      ]),
    );
    set(board.hand.element, { inert: true });
    if (changed) board.overlay.querySelector("h2")?.focus();
  }

  async function askForHint() {
    if (!director.playable) return;
    const move = director.game.next_move;
    advice = { move, card: (await api.hint(first.id)).card };
    narrate(t("hint.play", { card: cardName(advice.card) }));
    draw();
  }

  async function leave() {
    if (!(await confirmed(t("leave.question"), t("leave.consequence"), t("leave.game")))) return;
    director.receive(await api.leave(first.id));
  }

  board.element.addEventListener("click", ({ target }) => {
    if (target instanceof Element && !target.closest("button")) director.hurry();
  });
  onKeys(api.signal, (key) => (key === "Escape" ? director.hurry() : first.you && board.hand.press(key)));
  draw();
  narrate(turnAloud(first, director.scene));
  return (game) => director.receive(game);
}
