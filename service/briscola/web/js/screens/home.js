import { h } from "../lib/dom.js";
import { sitDown } from "../navigation.js";
import { session } from "../state/session.js";
import { isolated } from "../text/describe.js";
import { t } from "../text/i18n.js";
import { button, icon, lineForm } from "../ui/controls.js";
import { link, section, showFront } from "../ui/frame.js";
import { join } from "./join.js";
import { myGames } from "./my-games.js";
import { STRANGERS_TURN_SECONDS } from "./new-game.js";

/** @param {string} picture @param {"bot" | "invite" | "match" | "custom"} way */
function tile(picture, way) {
  return [icon(picture), h("b", {}, t(`start.${way}`)), h("small", {}, t(`start.${way}.more`))];
}

/** @type {ScreenOpener} */
export async function home(api) {
  const games = myGames(api);
  const ways = h(
    "div",
    { class: "tiles" },
    button(
      tile("bot", "bot"),
      () => api.create({ bots: ["casual"], turn_seconds: null }).then(sitDown),
      "tile primary",
    ),
    button(tile("invite", "invite"), () => api.create({}).then(sitDown), "tile"),
    button(tile("globe", "match"), () => api.match({ turn_seconds: STRANGERS_TURN_SECONDS }).then(sitDown), "tile"),
    link("#/new", tile("cards", "custom"), "tile"),
  );
  const code = { placeholder: "K7MQ2-XWD9P", autocapitalize: "characters" };
  showFront(
    t("home.greeting", { name: isolated(session.get()?.name ?? "") }),
    games.awaiting,
    section(t("new"), ways),
    games.others,
    lineForm(t("join.code"), code, t("join"), (invite) => join(api, invite)),
    h(
      "nav",
      { class: "links" },
      link("#/rules", [icon("hint"), t("rules")], ""),
      link("#/leaderboard", [icon("trophy"), t("leaderboard")], ""),
      link("#/account", [icon("person"), t("account")], ""),
    ),
  );
  await games.keepFresh();
}
