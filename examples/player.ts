// A whole game with the generated TypeScript SDK: node player.js [NAME]. See README.md.
import createClient from "openapi-fetch";
import type { components, paths } from "./briscola.js";

type Problem = components["schemas"]["Problem"];
const baseUrl = process.env["BRISCOLA_URL"] ?? "http://127.0.0.1:8000";
const timed = (request: Request) => fetch(request, { signal: AbortSignal.timeout(35_000) });

/** Send until it is answered: every write is safe to repeat. */
async function answer<T>(send: () => Promise<{ data?: T; error?: Problem; response: Response }>) {
  for (let attempt = 0; attempt < 8; attempt++) {
    const reply = await send().catch(() => undefined); // no reply, or half of one
    if (reply?.data) return reply.data;
    switch (reply?.error?.code) {
      case undefined: // also a proxy's own error page
      case "unavailable":
      case "rate_limited":
      case "request_timeout":
        break;
      case "move_conflict": // a timeout or another device got in first: choose again
      case "game_over":
        return reply.error.game as T;
      default:
        throw new Error(`${reply?.error?.code}: ${reply?.error?.detail}`);
    }
    const seconds = Number(reply?.response.headers.get("Retry-After") ?? 0.1 * 2 ** attempt);
    await new Promise((resume) => setTimeout(resume, 1000 * seconds));
  }
  throw new Error(`No answer from ${baseUrl}.`);
}

const name = process.argv[2] ?? "Ada";
const nobody = createClient<paths>({ baseUrl, fetch: timed });
const me = await answer(() => nobody.POST("/v1/players", { body: { name } }));
const api = createClient<paths>({ baseUrl, fetch: timed, headers: { Authorization: `Bearer ${me.token}` } });

const header = { "Idempotency-Key": crypto.randomUUID() };
let game = await answer(() => api.POST("/v1/games", { params: { header }, body: { bots: ["casual"] } }));
while (game.you && game.next_move) {
  const [id, n, card, query] = [game.id, game.next_move, game.you.hand[0], { wait: 25 }];
  game = await answer(() =>
    game.you?.your_turn && card
      ? api.PUT("/v1/games/{id}/moves/{n}", { params: { path: { id, n }, query }, body: { card } })
      : api.GET("/v1/games/{id}", { params: { path: { id }, query } }),
  );
}
console.log(game.id, game.status, JSON.stringify(game.results.map((result) => result.points)));
