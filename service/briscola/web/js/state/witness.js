// What this device saw before a game ended. A commitment proves something only to someone who saw it early.

import { Stored } from "../lib/stored.js";

const GAMES_KEPT = 200;

/** @typedef {{id: string, commitment: string, entropy?: string}} Sighting */

const sightings = new Stored("sightings", /** @type {Sighting[]} */ ([]));

/** @param {string} id */
export function sightingOf(id) {
  return sightings.get().find((sighting) => sighting.id === id);
}

/** @param {Game} game @param {string} [entropy] What this device added to the shuffle. */
export function witness(game, entropy) {
  if (game.shuffle.secret || sightingOf(game.id)) return;
  const sighting = { id: game.id, commitment: game.shuffle.commitment, entropy };
  sightings.set([sighting, ...sightings.get()].slice(0, GAMES_KEPT));
}
