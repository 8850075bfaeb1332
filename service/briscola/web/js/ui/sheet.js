import { h } from "../lib/dom.js";
import { t } from "../text/i18n.js";
import { button, iconButton } from "./controls.js";

/** A modal panel. Escape, its button, a tap outside it and leaving the screen all close it.
 * @param {string} title @param {import("../lib/dom.js").Child[]} children */
export function openSheet(title, ...children) {
  const sheet = h("dialog", { "aria-label": title });
  const close = () => sheet.close();
  const heading = h("div", { class: "sheet-head" }, h("h2", {}, title), iconButton("close", t("close"), close));
  sheet.append(h("div", { class: "stack" }, heading, children));
  // The second half of a double tap on whatever opened the sheet lands outside it.
  sheet.addEventListener("click", (event) => event.target === sheet && event.detail < 2 && close());
  sheet.addEventListener("close", () => sheet.remove());
  document.body.append(sheet);
  sheet.showModal();
  return sheet;
}

export function closeSheets() {
  for (const sheet of document.querySelectorAll("dialog")) sheet.close();
}

/** @param {string} question @param {string} consequence @param {string} verb @returns {Promise<boolean>} */
export function confirmed(question, consequence, verb) {
  const answers = h(
    "div",
    { class: "buttons" },
    button(t("cancel"), () => sheet.close()),
    button(verb, () => sheet.close("yes"), "button danger"),
  );
  const sheet = openSheet(question, h("p", {}, consequence), answers);
  return new Promise((resolve) => sheet.addEventListener("close", () => resolve(sheet.returnValue === "yes")));
}
