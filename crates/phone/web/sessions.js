// The list of sessions.

/** @import { BoardView, SessionView } from "./types.js" */
import { find, make } from "./dom.js";

const section = find("sessions", HTMLElement);

/** A chat keeps its address when it switches to another session. @param {SessionView} session */
export function addressOf(session) {
  return `#${session.chat ? `chat-${session.chat.process}` : encodeURIComponent(session.id)}`;
}

/** @param {BoardView} board */
export function showSessions(board) {
  const focused =
    document.activeElement instanceof HTMLAnchorElement &&
    section.contains(document.activeElement) &&
    document.activeElement.href;
  const calm =
    board.decisions.length === 0 &&
    make("p", { className: "empty" }, board.sessions.length ? "Nothing needs you." : "No agent is running.");
  const list = [make("h2", {}, "Sessions"), make("ul", { className: "rows" }, ...board.sessions.map(row))];
  const fresh = make("div", {}, calm, ...(board.sessions.length ? list : []));
  // Rebuilding what has not changed would lose a screen reader's place.
  if (fresh.innerHTML === section.innerHTML) return;
  section.replaceChildren(...fresh.childNodes);
  [...section.querySelectorAll("a")].find((link) => link.href === focused)?.focus();
}

/** @param {SessionView} session */
function row(session) {
  const state = make("span", { className: `badge ${session.state}` }, session.state_words);
  const link = make(
    "a",
    { className: "row", href: addressOf(session) },
    make("span", { className: "spread" }, make("strong", {}, session.project), " ", state),
    make("span", { className: "muted" }, [session.agent, session.title].filter(Boolean).join(": ")),
  );
  return make("li", {}, link);
}
