import { sitDown } from "../navigation.js";
import { t } from "../text/i18n.js";
import { meaning } from "../ui/notices.js";

/** @type {ScreenOpener} */
export async function join(api, invite) {
  const unknown = t("join.unknown");
  sitDown(await api.join(invite).catch(meaning("not_found", unknown)).catch(meaning("invalid_request", unknown)));
}
