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

  const invitation = h(
    "div",
    { class: "stack close" },
    linkToShare(t("waiting.link"), invite?.url ?? ""),
    h("p", {}, t("waiting.code"), " ", h("b", { class: "code" }, code)),
  );

  const panel = h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t(rules.visibility === "public" ? "waiting.public" : "waiting.private")),
    chairs,
    missing,
    you && invitation,
    h("p", { class: "muted" }, rulesOf(rules)),
    you ? button(t("leave.table"), leave, "button quiet") : invite && take,
  );
  showTable(t("waiting"), [], h("div", { class: "board cloth" }, h("div", { class: "overlay clear" }, panel)));

  /** @param {Game} game */
  const draw = (game) => {
    refill(chairs, game.seats, () =>
      game.seats.map((sitter) =>
        h(
          "li",
          {},
          avatar(sitter),
          h("span", { class: "name" }, sitter.reserved ? t("seat.kept") : seatName(game, sitter.seat)),
        ),
      ),
    );
    const empty = game.seats.filter(({ player, bot }) => !player && !bot);
    // A rematch keeps its seats for those who played, and its invite is of no use to anyone else.
    invitation.hidden = empty.every(({ reserved }) => reserved);
    const n = empty.length;
    refill(missing, n, () => t("waiting.for", { n }));
  };
  draw(first);
  return draw;
}
