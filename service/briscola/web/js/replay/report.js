import { h } from "../lib/dom.js";
import { t } from "../text/i18n.js";
import { icon } from "../ui/controls.js";
import { openSheet } from "../ui/sheet.js";
import { canCheck, checkShuffle, hasOurEntropy } from "./fairness.js";

/** @param {GameRecord} record @param {import("./fairness.js").Finding[]} findings */
function report(record, findings) {
  const sound = findings.every(({ passed }) => passed);
  const lines = findings.map(({ check, passed }) =>
    h(
      "li",
      { "data-passed": passed },
      h("span", { role: "img", "aria-label": t(passed ? "fair.yes" : "fair.no") }, icon(passed ? "check" : "close")),
      t(`fair.${check}`),
    ),
  );
  const shuffled = record.stacked_decks < record.decks.length;
  return [
    (shuffled || !sound) &&
      h("p", { class: "finding", "data-passed": sound }, t(sound ? "fair.sound" : "fair.unsound")),
    record.stacked_decks > 0 && h("p", { class: "finding" }, t("fair.stacked", { n: record.stacked_decks })),
    h("ul", { class: "checks" }, lines),
    shuffled && h("p", { class: "muted" }, t(hasOurEntropy(record) ? "fair.entropy" : "fair.noEntropy")),
    !findings.some(({ check }) => check === "seen") && h("p", { class: "muted" }, t("fair.unseen")),
  ];
}

/** @param {GameRecord} record @param {GameEvent[]} events */
export async function openShuffleCheck(record, events) {
  const body = canCheck() ? report(record, await checkShuffle(record, events)) : [h("p", {}, t("fair.needsHttps"))];
  const href = URL.createObjectURL(new Blob([JSON.stringify(record, null, 1)], { type: "application/json" }));
  const figures = /** @type {const} */ (["commitment", "secret", "salt"]).flatMap((name) => [
    h("dt", {}, t(`shuffle.${name}`)),
    h("dd", {}, record.shuffle[name]),
  ]);
  const sheet = openSheet(
    t("fair"),
    ...body,
    h("details", {}, h("summary", {}, t("fair.figures")), h("dl", {}, figures)),
    h("a", { class: "button", href, download: `${record.id}.json` }, t("fair.download")),
  );
  sheet.addEventListener("close", () => URL.revokeObjectURL(href));
}
