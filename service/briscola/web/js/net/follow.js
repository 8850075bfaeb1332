import { sleep } from "../lib/sleep.js";
import { connection } from "./connection.js";
import { Refusal } from "./http.js";

const UNSEEN_GAP_MS = 20_000;
const LEAST_GAP_MS = 1000;

/**
 * Tell `listener` each newer state of a game, for as long as there can be one.
 * @param {import("./api.js").Api} api @param {Game} first @param {(game: Game) => void} listener
 */
export async function follow(api, first, listener) {
  let game = first;
  while (game.status !== "cancelled" && !game.rematch) {
    const newer = await whenNews(
      api.signal,
      () => api.gameAfter(game),
      () => api.game(game.id),
    );
    if (newer.version > game.version) {
      game = newer;
      listener(game);
    } else {
      await sleep(LEAST_GAP_MS * Math.random(), api.signal, connection);
    }
  }
}

/**
 * A held request, where one can be afforded; otherwise a pause and a plain one.
 * A tab out of sight holds none, because a browser gives all of its tabs six connections to a host.
 * @template T @param {AbortSignal} signal @param {() => Promise<T>} held @param {() => Promise<T>} plain
 */
export async function whenNews(signal, held, plain) {
  let gap = UNSEEN_GAP_MS;
  try {
    if (!document.hidden) return await held();
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "rate_limited")) throw error;
    gap = Math.max(LEAST_GAP_MS, error.retryAfter * 1000);
  }
  await sleep(gap, signal, connection);
  return plain();
}
