import { fill, h, set } from "../lib/dom.js";
import { framesOf } from "../replay/frames.js";
import { openShuffleCheck } from "../replay/report.js";
import { Board } from "../table/board.js";
import { onKeys, showRoom } from "../table/room.js";
import { t } from "../text/i18n.js";
import { button, icon, iconButton } from "../ui/controls.js";
import { narrate } from "../ui/notices.js";

const STEP_MS = 1100;

/** @type {ScreenOpener} */
export async function replay(api, id) {
  const [record, events] = await Promise.all([api.record(id), api.events(id, 0)]);
  const frames = framesOf(record, events);
  const last = frames.length - 1;
  let shown = 0;
  let timer = 0;

  const board = new Board(record);
  const slider = h("input", { type: "range", min: 0, max: last, "aria-label": t("replay.position") });
  const toggle = iconButton("play", t("replay.play"), () => run(!timer));
  const controls = h(
    "div",
    { class: "transport", role: "group", "aria-label": t("replay") },
    iconButton("first", t("replay.first"), () => seek(0)),
    iconButton("back", t("replay.back"), () => seek(shown - 1)),
    toggle,
    iconButton("next", t("replay.next"), () => seek(shown + 1)),
    iconButton("last", t("replay.last"), () => seek(last)),
    slider,
  );
  const table = h("div", { class: "theatre" }, board.element, controls);
  const drawSide = showRoom(t("replay"), record, table, () => frames[shown].scene);

  /** @param {number} frame */
  function draw(frame) {
    shown = Math.max(0, Math.min(last, frame));
    const { scene, caption } = frames[shown];
    board.draw(scene, { caption });
    drawSide();
    set(slider, { "aria-valuetext": caption }).value = String(shown);
    if (document.activeElement !== slider) narrate(caption);
    if (shown === last) run(false);
  }

  /** @param {number} frame */
  function seek(frame) {
    run(false);
    draw(frame);
  }

  /** @param {boolean} on */
  function run(on) {
    clearInterval(timer);
    timer = on ? setInterval(() => draw(shown + 1), STEP_MS) : 0;
    const label = t(on ? "replay.pause" : "replay.play");
    fill(set(toggle, { "aria-label": label, title: label }), icon(on ? "pause" : "play"));
    if (on) draw(shown === last ? 0 : shown + 1);
  }

  fill(
    board.tools,
    button([icon("shield"), t("fair")], () => openShuffleCheck(record, events), "chip"),
  );
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  api.signal.addEventListener("abort", () => run(false));
  onKeys(api.signal, (key) => {
    const frame = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: last }[key];
    if (frame !== undefined) seek(frame);
  });
  draw(0);
}
