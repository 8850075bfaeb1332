import { Stored } from "../lib/stored.js";

/** Who is playing on this device. */
export const session = new Stored("session", /** @type {{id: string, name: string, token: string} | null} */ (null));
