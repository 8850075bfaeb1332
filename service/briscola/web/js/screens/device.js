// The other end of "Play on another device".

import { h } from "../lib/dom.js";
import { go } from "../navigation.js";
import { Api } from "../net/api.js";
import { session } from "../state/session.js";
import { isolated } from "../text/describe.js";
import { t } from "../text/i18n.js";
import { button } from "../ui/controls.js";
import { showFront } from "../ui/frame.js";
import { meaning } from "../ui/notices.js";

const SYSTEMS = /iPhone|iPad|Android|Windows|Mac|CrOS|Linux(?!.*Android)/;

/** @type {ScreenOpener} */
export async function device({ signal }, token) {
  history.replaceState(null, "", "#/");
  const spent = meaning("unauthenticated", t("device.invalid"));
  const byLink = new Api(signal, token);
  const [{ id, name }, tokens] = await Promise.all([byLink.me(), byLink.tokens()]).catch(spent);
  const before = session.get();
  // Opened where it was made, the link is left for the device that it is meant for.
  if (before?.id === id) return go("#/");

  // The link has been through a chat or a clipboard, so its token is swapped for one that has not.
  async function adopt() {
    const own = await byLink.issueToken(navigator.userAgent.match(SYSTEMS)?.[0] ?? t("device.other")).catch(spent);
    session.set({ id, name, token: own.token });
    const linked = tokens.find(({ current }) => current);
    if (linked) await new Api(signal).revokeToken(linked.id);
    go("#/");
  }

  showFront(
    t("device.question", { name: isolated(name) }),
    before && h("p", { class: "box" }, t("device.replaces", { name: isolated(before.name) })),
    button(t("device.continue"), adopt, "button primary"),
    button(t("cancel"), () => go("#/"), "button quiet"),
  );
}
