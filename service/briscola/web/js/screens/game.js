import { follow } from "../net/follow.js";
import { witness } from "../state/witness.js";
import { showLiveTable } from "../table/live.js";
import { showWaitingTable } from "../table/waiting.js";
import { t } from "../text/i18n.js";
import { Mistake } from "../ui/notices.js";

/** @type {ScreenOpener} */
export async function game(api, id) {
  /** @type {{dealt: boolean, receive: (game: Game) => void} | null} */
  let table = null;

  /** @param {Game} latest */
  function show(latest) {
    if (latest.status === "cancelled") throw new Mistake(t("waiting.cancelled"));
    const dealt = latest.deal !== null;
    if (table?.dealt === dealt) table.receive(latest);
    else table = { dealt, receive: (dealt ? showLiveTable : showWaitingTable)(api, latest) };
  }

  const first = await api.game(id);
  witness(first);
  show(first);
  await follow(api, first, show);
}
