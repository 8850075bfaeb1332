import { fill, h } from "../lib/dom.js";
import { go, reopen } from "../navigation.js";
import { session } from "../state/session.js";
import { date, t } from "../text/i18n.js";
import { button, lineForm, linkToShare } from "../ui/controls.js";
import { section, showPage } from "../ui/frame.js";
import { meaning, toast } from "../ui/notices.js";
import { confirmed, openSheet } from "../ui/sheet.js";
import { profile } from "./leaderboard.js";

/** @type {ScreenOpener} */
export async function account(api) {
  const devices = h("ul", { class: "rows" });
  const drawDevices = async () => fill(devices, (await api.tokens()).map(device));

  /** @param {Schemas["Account"]} player */
  function remember({ name }) {
    const mine = session.get();
    if (mine) session.set({ ...mine, name });
  }

  function forget() {
    session.set(null);
    go("#/");
  }

  /** @param {Schemas["Token"]} token */
  function device({ id, label, created_at, current }) {
    const name = current ? t("device.this") : (label ?? t("device.other"));
    const signOut = async () => {
      if (
        !(await confirmed(
          `${t("device.signOut")}: ${name}`,
          t(current ? "device.signOut.this" : "device.signOut.other"),
          t("device.signOut"),
        ))
      )
        return;
      await api.revokeToken(id);
      if (current) forget();
      else await drawDevices();
    };
    const words = h("span", { class: "who" }, h("b", { class: "name" }, name), h("small", {}, date(created_at)));
    return h("li", {}, h("div", {}, words, button(t("device.signOut"), signOut, "button quiet")));
  }

  /** @param {string} name */
  async function rename(name) {
    remember(await api.rename(name).catch(meaning("invalid_request", t("name.invalid"))));
    reopen();
    toast(t("name.saved"));
  }

  async function addDevice() {
    const { token } = await api.issueToken(t("device.unused"));
    const url = new URL(`#/device/${token}`, location.href).href;
    openSheet(t("device.add"), h("p", {}, t("device.warning")), linkToShare(t("device.link"), url));
    await drawDevices();
  }

  async function erase() {
    if (!(await confirmed(t("account.erase"), t("account.erase.more"), t("account.erase")))) return;
    await api.erase();
    forget();
  }

  const [me] = await Promise.all([api.me(), drawDevices()]);
  remember(me);
  showPage(
    t("account"),
    h(
      "div",
      { class: "box stack" },
      h("div", { class: "profile" }, profile(me)),
      lineForm(t("name"), { value: me.name }, t("name.save"), rename),
    ),
    section(
      t("device.list"),
      h("p", { class: "muted" }, t("device.explained")),
      devices,
      button(t("device.add"), addDevice, "button primary"),
    ),
    button(t("account.erase"), erase, "button quiet warning"),
  );
}
