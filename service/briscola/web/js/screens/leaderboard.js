import { h } from "../lib/dom.js";
import { session } from "../state/session.js";
import { isolated } from "../text/describe.js";
import { t } from "../text/i18n.js";
import { avatar } from "../ui/avatar.js";
import { paged } from "../ui/controls.js";
import { showPage } from "../ui/frame.js";

/** A player's name, record and rating. @param {Schemas["Profile"]} player */
export function profile(player) {
  const sum = (/** @type {"played" | "won"} */ what) => player.record.reduce((all, tally) => all + tally[what], 0);
  const record = t("profile.record", { n: sum("played"), won: sum("won") });
  const notes = player.rating.provisional ? `${record} · ${t("profile.provisional")}` : record;
  return [
    avatar({ player, bot: null }),
    h("span", { class: "who" }, h("b", { class: "name" }, isolated(player.name)), h("small", {}, notes)),
    h("b", { class: "rating" }, h("span", { class: "unseen" }, `${t("profile.rating")} `), player.rating.value),
  ];
}

/** @type {ScreenOpener} */
export async function leaderboard(api) {
  const list = h("ol", { class: "rows ranked" });
  const more = await paged(list, api.leaderboard, (player) => {
    const rank = h("span", { class: "rank" }, list.childElementCount + 1);
    return h("li", { "aria-current": player.id === session.get()?.id }, h("div", {}, rank, profile(player)));
  });
  showPage(
    t("leaderboard"),
    h("p", { class: "muted" }, t("leaderboard.explained")),
    list.hasChildNodes() ? list : h("p", { class: "box centred" }, t("leaderboard.empty")),
    more,
  );
}
