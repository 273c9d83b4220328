// Talking to Beckon, and knowing whether it can be reached.

/** @import { PageEvent } from "./types.js" */

const OFFLINE = "Beckon did not answer, so that may not have arrived.";
/** Three of the server's heartbeats. */
const SILENCE_MS = 15_000;

export class NotPaired extends Error {}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @param {number} patience in milliseconds
 */
export async function call(path, options = {}, patience = SILENCE_MS) {
  const response = await fetch(`api/${path}`, { ...options, signal: AbortSignal.timeout(patience) }).catch(
    () => null,
  );
  if (!response) throw new Error(OFFLINE);
  if (response.ok) return response.json();
  const words = response.status >= 500 ? OFFLINE : await response.text();
  throw response.status === 401 ? new NotPaired(words) : new Error(words);
}

/** @param {string} path @param {Record<string, string>} query */
export function get(path, query) {
  return call(`${path}?${new URLSearchParams(query)}`);
}

/** @param {string} path @param {object} body */
export function post(path, body) {
  return call(path, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
}

/**
 * Follows the board for good. A phone that has slept may hold a dead connection, so waking always makes a new one.
 * @param {{ event: (event: PageEvent) => void, offline: () => void, notPaired: () => void }} on
 * @returns {() => void} connects again at once
 */
export function follow(on) {
  /** @type {EventSource | undefined} */
  let source;
  let timer = 0;
  const connect = () => {
    source?.close();
    source = new EventSource("api/events");
    expect(lose, SILENCE_MS);
    source.onerror = lose;
    source.onmessage = (message) => {
      expect(lose, SILENCE_MS);
      on.event(JSON.parse(message.data));
    };
  };
  const lose = () => {
    source?.close();
    on.offline();
    const retry = () => expect(connect, 1000);
    expect(connect, SILENCE_MS);
    call("hello").then(retry, (error) =>
      error instanceof NotPaired ? (clearTimeout(timer), on.notPaired()) : retry(),
    );
  };
  const expect = (/** @type {() => void} */ act, /** @type {number} */ milliseconds) => {
    clearTimeout(timer);
    timer = setTimeout(act, milliseconds);
  };
  const wake = () => {
    on.offline();
    connect();
  };
  addEventListener("online", wake);
  addEventListener("offline", lose);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  connect();
  return connect;
}
