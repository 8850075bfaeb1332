// Every option of a new game.

import { h } from "../lib/dom.js";
import { Stored } from "../lib/stored.js";
import { sitDown } from "../navigation.js";
import { duration, t } from "../text/i18n.js";
import { field, form, menu, segments } from "../ui/controls.js";
import { showPage } from "../ui/frame.js";
import { meaning } from "../ui/notices.js";

export const STRANGERS_TURN_SECONDS = 60;

const TURN_SECONDS = [10, 30, STRANGERS_TURN_SECONDS, 300, 3600, 86400, 259200, 1209600];
const FORMATS = /** @type {const} */ (["one_deal", "deals", "running_total"]);
const BOTS = /** @type {const} */ (["random", "casual", "expert"]);
const OTHER_SEATS = [1, 2, 3];

/** @typedef {Record<string, string>} Answers */
/** @typedef {import("../ui/controls.js").Choices} Choices */

/** @type {Answers} */
const DEFAULTS = {
  company: "own",
  seats: "2",
  seat1: "casual",
  seat2: "casual",
  seat3: "casual",
  format: "one_deal",
  target: "3",
  turn: "259200",
  timeout: "autoplay",
  visibility: "private",
};
const lastAnswers = new Stored("new-game", DEFAULTS);

/** @param {FormData} data */
const answersIn = (data) => /** @type {Answers} */ (Object.fromEntries(data));

/** @param {import("../net/api.js").Api} api @param {Answers} answers */
function start(api, answers) {
  const seats = Number(answers.seats);
  const rules = /** @type {Schemas["MatchRequest"]} */ ({
    seats,
    format: answers.format,
    target: answers.format === "one_deal" ? null : Number(answers.target),
    race: "race" in answers,
    turn_seconds: Number(answers.turn) || null,
    on_timeout: answers.timeout,
  });
  if (answers.company === "match") return api.match(rules);

  const cards = answers.decks.split(/[\s,"[\]]+/).filter(Boolean);
  const decks = Array.from({ length: Math.ceil(cards.length / 40) }, (_, n) => cards.slice(n * 40, n * 40 + 40));
  const options = /** @type {Schemas["NewGame"]} */ ({
    ...rules,
    bots: OTHER_SEATS.slice(0, seats - 1)
      .map((seat) => answers[`seat${seat}`])
      .filter(Boolean),
    visibility: answers.visibility,
    dealer: answers.dealer ? Number(answers.dealer) : null,
    ...(decks.length && { decks }),
  });
  const game = api.create(options);
  return decks.length ? game.catch(meaning("invalid_request", t("new.decks.invalid"))) : game;
}

/** @type {ScreenOpener} */
export async function newGame(api) {
  const was = { ...DEFAULTS, ...lastAnswers.get() };
  /** @type {(from: number, to: number) => Choices} */
  const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => [from + n, from + n]);
  /** @type {(...keys: [string, import("../text/i18n.js").Key][]) => Choices} */
  const worded = (...keys) => keys.map(([value, key]) => [value, t(key)]);
  const seatLabel = (/** @type {number} */ seat) => t("seat.number", { n: seat + 1 });

  const sitters = worded(["", "new.friend"]).concat(BOTS.map((bot) => [bot, t(`bot.${bot}`)]));
  const chairs = OTHER_SEATS.map((seat) => menu(seatLabel(seat), `seat${seat}`, sitters, was[`seat${seat}`]));
  const explained = h("p", { class: "muted" });
  const target = menu(t("new.target"), "target", numbers(1, 9), was.target);
  const clocks = worded(["", "summary.noClock"]).concat(TURN_SECONDS.map((seconds) => [seconds, duration(seconds)]));
  const timeouts = worded(["autoplay", "new.autoplay"], ["forfeit", "new.forfeit"]);
  const timeout = menu(t("new.timeout"), "timeout", timeouts, was.timeout);
  const dealers = worded(["", "new.cut"], ["0", "new.me"]).concat(OTHER_SEATS.map((seat) => [seat, seatLabel(seat)]));
  const dealer = menu(t("new.dealer"), "dealer", dealers, "");
  const extras = h(
    "details",
    { class: "box" },
    h("summary", {}, t("new.more")),
    segments(
      t("new.visibility"),
      "visibility",
      worded(["private", "new.private"], ["public", "new.public"]),
      was.visibility,
    ),
    h("p", { class: "muted" }, t("new.public.more")),
    dealer,
    field(t("new.decks"), h("textarea", { name: "decks", rows: 3, spellcheck: "false", placeholder: "AH 3C QS 7D …" })),
  );

  const sheet = form(
    "stack",
    async (data) => {
      const answers = answersIn(data);
      const game = await start(api, answers);
      lastAnswers.set({ ...answers, decks: "" });
      sitDown(game);
    },
    h(
      "div",
      { class: "box stack" },
      segments(t("new.company"), "company", worded(["own", "new.own"], ["match", "new.match"]), was.company),
      segments(t("new.seats"), "seats", numbers(2, 4), was.seats),
      chairs,
    ),
    h(
      "div",
      { class: "box stack" },
      segments(
        t("new.format"),
        "format",
        FORMATS.map((format) => [format, t(`format.${format}`)]),
        was.format,
      ),
      explained,
      target,
      h(
        "label",
        { class: "tick" },
        h("input", { type: "checkbox", name: "race", checked: "race" in was }),
        t("new.race"),
      ),
    ),
    h("div", { class: "box stack" }, menu(t("new.turn"), "turn", clocks, was.turn), timeout),
    extras,
    h("button", { class: "button primary" }, t("new.start")),
  );

  function showWhatApplies() {
    const now = answersIn(new FormData(sheet));
    const seats = Number(now.seats);
    extras.hidden = now.company === "match";
    for (const [n, chair] of chairs.entries()) chair.hidden = extras.hidden || OTHER_SEATS[n] >= seats;
    for (const option of dealer.querySelectorAll("option")) {
      option.hidden = option.disabled = Number(option.value) >= seats;
      if (option.disabled) option.selected = false;
    }
    explained.textContent = t(`format.${FORMATS.find((format) => format === now.format) ?? "one_deal"}.more`);
    target.hidden = now.format === "one_deal";
    timeout.hidden = !now.turn;
  }
  sheet.addEventListener("change", showWhatApplies);
  showWhatApplies();
  showPage(t("new"), sheet);
}
