// Seats, rules and outcomes, in words.

import { session } from "../state/session.js";
import { duration, list, t } from "./i18n.js";

/** @typedef {Pick<Schemas["Seat"], "seat" | "player" | "bot">} Sitter */
/** @typedef {{seats: Sitter[], rules: Rules, results: Game["results"], outcome: Game["outcome"]}} Company */

/** Keeps a right-to-left name from reordering the sentence around it. @param {string} name */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/** The seat of this device's player, even one who has left. @param {{seats: Sitter[]}} game */
export function mySeat({ seats }) {
  const id = session.get()?.id;
  return seats.find(({ player }) => player && player.id === id)?.seat ?? null;
}

/** @param {{seats: Sitter[]}} game @param {number} number */
export function seatName({ seats }, number) {
  const { player, bot } = seats[number];
  if (player) return isolated(player.name);
  if (!bot) return t("seat.free");
  const alike = seats.filter((seat) => seat.bot === bot);
  return t(`bot.${bot}`) + (alike.length > 1 ? ` ${alike.indexOf(seats[number]) + 1}` : "");
}

/** @param {{seats: Sitter[]}} game */
export function opponents(game) {
  const me = mySeat(game);
  const others = game.seats.filter(({ seat, player, bot }) => seat !== me && (player || bot));
  return others.length ? list(others.map(({ seat }) => seatName(game, seat))) : t("games.nobodyYet");
}

/** @param {Rules} rules */
export function formatOf({ format, target, race }) {
  return t(`summary.${format}`, { n: target ?? 1 }) + (race ? ` · ${t("summary.race")}` : "");
}

/** @param {Rules} rules */
export function rulesOf(rules) {
  return [
    t("summary.seats", { n: rules.seats }),
    formatOf(rules),
    rules.turn_seconds ? t("summary.clock", { time: duration(rules.turn_seconds) }) : t("summary.noClock"),
    rules.turn_seconds && rules.on_timeout === "forfeit" && t("summary.forfeit"),
    rules.rated && t("summary.rated"),
    rules.stacked && t("summary.stacked"),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Company} game */
export function verdict(game) {
  const me = mySeat(game);
  const { winner = null, places = [] } = game.outcome ?? {};
  if (winner !== null) return winner === me ? t("end.youWin") : t("end.wins", { name: seatName(game, winner) });
  if (places.every((place) => place === 1)) return t("end.draw");
  const first = game.seats.filter(({ seat }) => places[seat] === 1);
  return t("end.shared", { names: list(first.map(({ seat }) => seatName(game, seat))) });
}
