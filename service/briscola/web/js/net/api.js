// Every call that the page makes.

import { randomHex } from "../lib/hex.js";
import { witness } from "../state/witness.js";
import { request } from "./http.js";

const LONGEST_PAGE = 200;

/** The calls of one screen. They all end when `signal` aborts, which is when the player leaves that screen. */
export class Api {
  /** @param {AbortSignal} signal @param {string} [token] In place of this device's own. */
  constructor(signal, token) {
    this.signal = signal;
    this.token = token;
  }

  /** @param {string} method @param {string} path @param {Partial<import("./http.js").Options>} options */
  #call(method, path, options = {}) {
    return request(method, path, { signal: this.signal, token: this.token, ...options });
  }

  /** Take a seat, adding this device's own randomness to the shuffle.
   * @param {string} path @param {object} body @param {string} [key] @returns {Promise<Game>} */
  async #sit(path, body, key) {
    const entropy = randomHex();
    const game = await this.#call("POST", path, { body: { ...body, entropy }, key });
    witness(game, entropy);
    return game;
  }

  /** @param {string} path @param {Record<string, string | number>} query @param {number} most */
  async #all(path, query, most = Number.POSITIVE_INFINITY) {
    const items = [];
    let cursor = null;
    do {
      const limit = Math.min(LONGEST_PAGE, most - items.length);
      /** @type {Page<any>} */
      const page = await this.#call("GET", path, { query: { ...query, limit, cursor } });
      items.push(...page.items);
      cursor = page.next;
    } while (cursor && items.length < most);
    return items;
  }

  /** @type {(name: string) => Promise<Schemas["SignedUp"]>} */
  signUp = (name) => this.#call("POST", "players", { body: { name } });
  /** @type {() => Promise<Schemas["Account"]>} */
  me = () => this.#call("GET", "me");
  /** @type {(name: string) => Promise<Schemas["Account"]>} */
  rename = (name) => this.#call("PATCH", "me", { body: { name } });
  /** @type {() => Promise<null>} */
  erase = () => this.#call("DELETE", "me");
  /** @type {() => Promise<Schemas["Token"][]>} */
  tokens = () => this.#all("me/tokens", {});
  /** @type {(label: string) => Promise<Schemas["IssuedToken"]>} */
  issueToken = (label) => this.#call("POST", "me/tokens", { body: { label } });
  /** @type {(id: string) => Promise<null>} */
  revokeToken = (id) =>
    this.#call("DELETE", `me/tokens/${id}`).catch((error) => {
      // A repeat, after a lost reply, finds it gone.
      if (error.code !== "not_found") throw error;
      return null;
    });

  /** @param {Schemas["NewGame"]} options */
  create = (options) => this.#sit("games", options, randomHex());
  /** @param {Schemas["MatchRequest"]} options */
  match = (options) => this.#sit("matchmaking", options, randomHex());
  /** @param {string} invite */
  join = (invite) => this.#sit("games/join", { invite });
  /** @param {string} id */
  rematch = (id) => this.#sit(`games/${id}/rematch`, {});

  /** @type {(id: string) => Promise<Game>} */
  game = (id) => this.#call("GET", `games/${id}`);
  /** @type {(game: Game) => Promise<Game>} */
  gameAfter = ({ id, version }) => this.#call("GET", `games/${id}`, { query: { after: version }, hold: true });
  /** @type {(id: string, after: number, count?: number) => Promise<GameEvent[]>} */
  events = (id, after, count) => this.#all(`games/${id}/events`, { after }, count);
  /** @type {(id: string, move: number, card: Card) => Promise<Game>} */
  play = (id, move, card) => this.#call("PUT", `games/${id}/moves/${move}`, { body: { card } });
  /** @type {(id: string) => Promise<Schemas["Hint"]>} */
  hint = (id) => this.#call("GET", `games/${id}/hint`);
  /** @type {(id: string) => Promise<Game>} */
  leave = (id) => this.#call("POST", `games/${id}/leave`);
  /** @type {(id: string) => Promise<GameRecord>} */
  record = (id) => this.#call("GET", `games/${id}/record`);

  /** @type {(query: {turn: "me"} | {status: Game["status"]}) => Promise<Game[]>} */
  games = (query) => this.#all("games", query);
  /** @type {() => Promise<Page<Game>>} */
  untilMyTurn = () => this.#call("GET", "games", { query: { turn: "me", limit: 1 }, hold: true });
  /** @type {(cursor: string | null) => Promise<Page<Game>>} */
  finished = (cursor) => this.#call("GET", "games", { query: { status: "finished", limit: 5, cursor } });
  /** @type {() => Promise<Page<Game>>} */
  lobby = () => this.#call("GET", "lobby", { query: { limit: 10 } });
  /** @type {(cursor: string | null) => Promise<Page<Schemas["Profile"]>>} */
  leaderboard = (cursor) => this.#call("GET", "leaderboard", { query: { cursor } });
}
