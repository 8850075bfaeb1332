import { byId, fill, h } from "./lib/dom.js";
import { go } from "./navigation.js";
import { Api } from "./net/api.js";
import { account } from "./screens/account.js";
import { device } from "./screens/device.js";
import { game } from "./screens/game.js";
import { home } from "./screens/home.js";
import { join } from "./screens/join.js";
import { leaderboard } from "./screens/leaderboard.js";
import { newGame } from "./screens/new-game.js";
import { replay } from "./screens/replay.js";
import { rules } from "./screens/rules.js";
import { welcome } from "./screens/welcome.js";
import { session } from "./state/session.js";
import { t } from "./text/i18n.js";
import { button } from "./ui/controls.js";
import { showFront } from "./ui/frame.js";
import { explain } from "./ui/notices.js";

/** An id goes into the path of a request, so it is held to the letters that ids have.
 * @type {[route: RegExp, screen: ScreenOpener, needsAccount: boolean][]} */
const ROUTES = [
  [/^#\/game\/([\w-]+)$/, game, false],
  [/^#\/replay\/([\w-]+)$/, replay, false],
  [/^#\/device\/([\w-]+)$/, device, false],
  [/^#\/leaderboard$/, leaderboard, false],
  [/^#\/rules$/, rules, false],
  [/^#\/join\/([\w-]+)/, join, true],
  [/^#\/new$/, newGame, true],
  [/^#\/account$/, account, true],
];

let visit = new AbortController();

/** Show the screen that the address names, and end all that the one before it was doing. */
export async function route() {
  visit.abort();
  const thisVisit = new AbortController();
  visit = thisVisit;
  const api = new Api(thisVisit.signal);
  const [pattern, screen, needsAccount] = ROUTES.find(([known]) => known.test(location.hash)) ?? [/^/, home, true];
  fill(byId("screen"), h("main", { class: "loading" }, h("h1", {}, t("loading"))));
  try {
    if (needsAccount && !session.get()) welcome(api, screen === join);
    else await screen(api, location.hash.match(pattern)?.[1] ?? "");
  } catch (error) {
    if (thisVisit.signal.aborted) return;
    thisVisit.abort();
    showFront(
      t("error"),
      h("p", { class: "box centred", role: "alert" }, explain(error)),
      button(t("home"), () => go("#/"), "button primary"),
    );
  }
}
