// Pairs if need be, follows the board, and shows the list or one session.

/** @import { BoardView, PageEvent, ReplyView } from "./types.js" */
import { follow, get, post } from "./api.js";
import { showComposer } from "./composer.js";
import { refresh, showConversation } from "./conversation.js";
import { showDecisions } from "./decisions.js";
import { announce, attempt, find, setText, tell } from "./dom.js";
import { addressOf, showSessions } from "./sessions.js";
import { isReadingAloud, speak } from "./speech.js";

const [title, link, pairing] = [
  find("title", HTMLElement),
  find("link", HTMLElement),
  find("pairing", HTMLFormElement),
];
/** @type {BoardView | undefined} */
let board;
/** @type {string | undefined} */
let firstBuild;

await pairFromLink();
const reconnect = follow({ event: onEvent, offline: () => setText(link, "Offline"), notPaired });
pairing.addEventListener("submit", (event) => {
  event.preventDefault();
  void attempt(() => post("pair", { code: find("code", HTMLInputElement).value }).then(reconnect));
});
addEventListener("hashchange", async () => {
  if (await pairFromLink()) reconnect();
  show();
  title.focus();
});

async function pairFromLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (code === null) return false;
  history.replaceState(null, "", location.pathname);
  await attempt(() => post("pair", { code }));
  return true;
}

function notPaired() {
  board = undefined;
  pairing.hidden = false;
  setText(link, "");
  show();
}

/** @param {PageEvent} event */
function onEvent(event) {
  setText(link, "");
  switch (event.event) {
    case "board":
      if ((firstBuild ??= event.build) !== event.build) return location.reload();
      [board, pairing.hidden] = [event.board, true];
      return show();
    case "transcript":
      return event.session === shownSession()?.id ? void refresh() : undefined;
    case "resolved":
      return tell(event.outcome);
    case "notice":
      announce(event.line);
      return void readAloud(event.line, event.has_reply ? event.session : null);
  }
}

/** @param {string} line @param {string | null} session */
async function readAloud(line, session) {
  /** @type {ReplyView | null} */
  const reply =
    session !== null && isReadingAloud() ? await get("reply", { session }).catch(() => null) : null;
  speak(reply?.spoken || line);
}

function shownSession() {
  return board?.sessions.find((session) => addressOf(session) === location.hash);
}

function show() {
  const [session, decisions] = [shownSession(), board?.decisions ?? []];
  setText(title, session ? (session.title ?? session.project) : "Beckon");
  document.title = `${decisions.length ? `(${decisions.length}) ` : ""}${title.textContent}`;
  find("back", HTMLElement).hidden = !session;
  find("sessions", HTMLElement).hidden = !!session || !board;
  setText(find("microphone", HTMLElement), board?.listening ? `At the desk: ${board.listening}` : "");
  showDecisions(decisions);
  showConversation(session);
  showComposer(session);
  if (board) showSessions(board);
}
