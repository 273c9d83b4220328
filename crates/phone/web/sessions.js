// The list of sessions, by machine and project.

/** @import { BoardView, SessionView } from "./types.js" */
import { find, make, patch } from "./dom.js";

const MINUTE_MS = 60_000;

const section = find("sessions", HTMLElement);
let clock = 0;

/** A chat keeps its address when it switches to another session. @param {SessionView} session */
export function addressOf(session) {
  return `#${session.chat ? `chat-${session.chat.process}` : encodeURIComponent(session.id)}`;
}

/** @param {BoardView} board */
export function showSessions(board) {
  const focused = section.querySelector("a:focus")?.getAttribute("href");
  const groups = [...new Set(board.sessions.map((session) => session.group))].flatMap((group) => [
    make("h2", {}, group),
    make(
      "ul",
      { className: "rows" },
      ...board.sessions.filter((session) => session.group === group).map(row),
    ),
  ]);
  const headline = make("p", { className: board.decisions.length ? "muted" : "empty" }, board.headline);
  patch(section, make("div", {}, headline, ...groups));
  [...section.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus();
  clearTimeout(clock);
  clock = setTimeout(showSessions, MINUTE_MS, board);
}

/** @param {SessionView} session */
function row(session) {
  const minutes = Math.floor((Date.now() - session.since) / MINUTE_MS);
  const words = `${session.state_words}${minutes > 0 ? `, ${minutes} min` : ""}`;
  const state = make("span", { className: `badge ${session.state}` }, words);
  const link = make(
    "a",
    { className: "row", href: addressOf(session) },
    make("span", { className: "spread" }, make("strong", {}, session.title ?? session.agent), " ", state),
    make(
      "span",
      { className: "muted" },
      [session.title && session.agent, session.summary].filter(Boolean).join(". "),
    ),
  );
  return make("li", {}, link);
}
