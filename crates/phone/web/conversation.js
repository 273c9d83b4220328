// One session: a chat's transcript, or else the last reply.

/** @import { ChatListing, EntryView, ReplyView, SessionView } from "./types.js" */
import { get, post } from "./api.js";
import { attempt, button, find, fromServer, make, patch } from "./dom.js";

/** As many entries as the server sends at once. */
const PAGE = 30;
const DAY_MS = 86_400_000;

const [section, scroller] = [find("conversation", HTMLElement), find("main", HTMLElement)];

/** @typedef {{ session: SessionView, entries: EntryView[], list: HTMLElement, earlier: HTMLElement }} Open */
/** @type {Open | undefined} */
let open;
/** @type {WeakMap<EntryView, HTMLElement>} */
const messages = new WeakMap();
let [isLoading, isStale] = [false, false];

/** @param {SessionView | undefined} session */
export function showConversation(session) {
  section.hidden = !session;
  if (!session) {
    open = undefined;
    return;
  }
  if (open && open.session.id === session.id && open.session.chat?.id === session.chat?.id) {
    open.session = session;
  } else {
    const earlier = button("Show earlier", "", loadEarlier);
    earlier.hidden = true;
    open = { session, entries: [], list: make("div", { className: "stack" }), earlier };
    section.replaceChildren(
      session.chat ? chatPicker(session) : make("h2", {}, "Last reply"),
      earlier,
      open.list,
    );
  }
  void refresh();
}

/** Fetches what is new. However fast a reply streams, one request runs at a time. */
export async function refresh() {
  isStale = true;
  if (isLoading) return;
  isLoading = true;
  while (open && isStale) {
    isStale = false;
    const isAtEnd =
      open.list.childElementCount === 0 ||
      scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
    // The board's next event tries again, and the header says if we are offline.
    await (open.session.chat ? loadLatest(open) : loadReply(open)).catch(() => {});
    if (isAtEnd && open?.session.chat) scroller.scrollTop = scroller.scrollHeight;
    await new Promise((resume) => setTimeout(resume, 80));
  }
  isLoading = false;
}

/** @param {Open} view */
async function loadReply({ session, list }) {
  /** @type {ReplyView} */
  const reply = await get("reply", { session: session.id });
  const advice =
    "This session takes no prompts from here. To go on from the phone, exit it and run this in its folder:";
  const howToGoOn = [
    make("p", { className: "muted" }, advice),
    make("pre", {}, `beckon chat --resume ${session.id}`),
  ];
  const fresh = make(
    "div",
    {},
    make("div", { className: "message agent" }, fromServer(reply.html || "<p>There is no reply yet.</p>")),
    ...(session.takes_prompts || session.is_remote ? [] : howToGoOn),
  );
  patch(list, fresh);
}

/** A reply that is still arriving can be followed by other entries, so the last reply is always read again. @param {Open} view */
async function loadLatest(view) {
  const growing = view.entries.slice(-5).findLast((entry) => entry.speaker === "agent");
  let after = growing ? growing.id - 1 : view.entries.at(-1)?.id;
  for (;;) {
    /** @type {EntryView[]} */
    const page = await get("entries", {
      session: view.session.id,
      ...(after === undefined ? {} : { after: `${after}` }),
    });
    if (after === undefined) view.earlier.hidden = page.length < PAGE;
    merge(view, page);
    if (after === undefined || page.length < PAGE) return;
    after = page.at(-1)?.id;
  }
}

async function loadEarlier() {
  const [view, first] = [open, open?.entries[0]];
  if (!view || !first) return;
  /** @type {EntryView[]} */
  const page = await get("entries", { session: view.session.id, before: `${first.id}` });
  view.earlier.hidden = page.length < PAGE;
  merge(view, page);
  messages
    .get(page.at(-1) ?? first)
    ?.querySelector("h3")
    ?.focus();
}

/** Messages that have not changed stay in the page, and a reader's place with them. @param {Open} view @param {EntryView[]} page */
function merge(view, page) {
  const byId = new Map(view.entries.map((entry) => [entry.id, entry]));
  page
    .filter((entry) => byId.get(entry.id)?.content !== entry.content)
    .forEach((entry) => byId.set(entry.id, entry));
  view.entries = [...byId.values()].sort((one, other) => one.id - other.id);
  const days = new Map(
    [...view.list.querySelectorAll(".day")].map((heading) => [heading.textContent, heading]),
  );
  const wanted = view.entries.flatMap((entry, index) => {
    const [day, before] = [dayOf(entry.at_ms), view.entries[index - 1]];
    const heading =
      before && dayOf(before.at_ms) === day
        ? []
        : [days.get(day) ?? make("h2", { className: "day muted" }, day)];
    return [...heading, messageOf(entry, view.session.agent)];
  });
  const kept = new Set(wanted);
  [...view.list.children].filter((child) => !kept.has(child)).forEach((child) => child.remove());
  wanted.forEach(
    (node, index) =>
      view.list.children[index] === node || view.list.insertBefore(node, view.list.children[index] ?? null),
  );
}

/** @param {EntryView} entry @param {string} agent */
function messageOf(entry, agent) {
  const known = messages.get(entry);
  if (known) return known;
  const speaker = { user: "You", agent, beckon: "Beckon" }[entry.speaker];
  const time = new Date(entry.at_ms).toLocaleTimeString([], { timeStyle: "short" });
  const body = entry.speaker === "agent" ? fromServer(entry.content) : make("div", {}, entry.content);
  const message = make(
    "article",
    { className: `message ${entry.speaker}` },
    make("h3", { className: "muted", tabIndex: -1 }, `${speaker}, ${time}`),
    body,
  );
  messages.set(entry, message);
  return message;
}

/** @param {number} when */
function dayOf(when) {
  const midnight = (/** @type {number} */ time) => new Date(time).setHours(0, 0, 0, 0);
  const daysAgo = Math.round((midnight(Date.now()) - midnight(when)) / DAY_MS);
  return ["Today", "Yesterday"][daysAgo] ?? new Date(when).toLocaleDateString([], { dateStyle: "full" });
}

/** @param {SessionView} session */
function chatPicker(session) {
  const list = make("div", { className: "stack" });
  const choice = (/** @type {string} */ label, /** @type {string | null} */ chat) =>
    button(label, "wide", async () => {
      await post("switch", { session: session.id, chat });
      find("title", HTMLElement).focus();
    });
  const fill = async () => {
    /** @type {ChatListing[]} */
    const chats = await get("chats", { session: session.id });
    const others = chats.filter((chat) => chat.id !== session.chat?.id);
    list.replaceChildren(
      choice("New chat", null),
      ...others.map((chat) => choice(`${chat.title} (${dayOf(chat.used_ms)})`, chat.id)),
    );
  };
  return make(
    "details",
    { ontoggle: () => attempt(fill) },
    make("summary", {}, `Chats in ${session.project}`),
    list,
  );
}
