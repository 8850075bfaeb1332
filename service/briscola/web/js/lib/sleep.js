/**
 * Resolves after `ms`, or as soon as `waker` sends a "wake" event. Rejects if `signal` aborts.
 * @param {number} ms @param {AbortSignal} signal @param {EventTarget} [waker]
 * @returns {Promise<void>}
 */
export function sleep(ms, signal, waker) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      waker?.removeEventListener("wake", end);
      if (signal.aborted) reject(signal.reason);
      else resolve();
    };
    const timer = setTimeout(end, ms);
    signal.addEventListener("abort", end);
    waker?.addEventListener("wake", end);
  });
}
