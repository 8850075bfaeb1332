// A table with a free seat.

import { h, refill } from "../lib/dom.js";
import { go, sitDown } from "../navigation.js";
import { session } from "../state/session.js";
import { rulesOf, seatName } from "../text/describe.js";
import { t } from "../text/i18n.js";
import { avatar } from "../ui/avatar.js";
import { button, linkToShare } from "../ui/controls.js";
import { link, showTable } from "../ui/frame.js";

/** @param {import("../net/api.js").Api} api @param {Game} first @returns {(game: Game) => void} takes the news */
export function showWaitingTable(api, first) {
  const { id, rules, invite, you } = first;
  const code = invite?.code ?? "";
  const chairs = h("ul", { class: "chairs" });
  const missing = h("p", { class: "muted", role: "status" });
  const leave = async () => {
    await api.leave(id);
    go("#/");
  };
  const take = session.get()
    ? button(t("join.sit"), async () => sitDown(await api.join(code)), "button primary")
    : link(`#/join/${code}`, t("join.sit"), "button primary");

  const panel = h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t(rules.visibility === "public" ? "waiting.public" : "waiting.private")),
    chairs,
    missing,
    invite && you && linkToShare(t("waiting.link"), invite.url),
    invite && you && h("p", {}, t("waiting.code"), " ", h("b", { class: "code" }, code)),
    h("p", { class: "muted" }, rulesOf(rules)),
    you ? button(t("leave.table"), leave, "button quiet") : invite && take,
  );
  showTable(t("waiting"), [], h("div", { class: "board cloth" }, h("div", { class: "overlay clear" }, panel)));

  /** @param {Game} game */
  const draw = (game) => {
    refill(chairs, game.seats, () =>
      game.seats.map((sitter) =>
        h("li", {}, avatar(sitter), h("span", { class: "name" }, seatName(game, sitter.seat))),
      ),
    );
    const n = game.seats.filter(({ player, bot }) => !player && !bot).length;
    refill(missing, n, () => t("waiting.for", { n }));
  };
  draw(first);
  return draw;
}
