// The prompt that is being written, with its attachments.

/** @import { SessionView } from "./types.js" */
import { post } from "./api.js";
import { stopDictation, toggleDictation } from "./dictation.js";
import { attempt, button, find, make, tell } from "./dom.js";

const UPLOAD_LIMIT = 100 * 2 ** 20;

const [form, text, list] = [
  find("composer", HTMLFormElement),
  find("draft", HTMLTextAreaElement),
  find("attachments", HTMLElement),
];
const [files, stop, send] = [
  find("files", HTMLInputElement),
  find("stop", HTMLButtonElement),
  find("send", HTMLButtonElement),
];

/**
 * Sending it again after a lost answer is safe, since a chat takes each key once.
 * @typedef {{ key: string, text: string, files: { name: string, saved: string }[] }} Draft
 */
/** @type {SessionView | undefined} */
let session;
let draft = emptyDraft();
let uploads = 0;

text.oninput = () => edit({ text: text.value });
find("attach", HTMLElement).onclick = () => files.click();
find("dictate", HTMLElement).onclick = () => {
  const place = storageKey();
  const add = (/** @type {string} */ heard) =>
    keep({ ...stored(place), text: `${stored(place).text} ${heard}`.trim(), key: emptyDraft().key }, place);
  void attempt(() => toggleDictation(add));
};
stop.onclick = () => attempt(() => post("interrupt", { session: session?.id }));
files.onchange = () => {
  [...(files.files ?? [])].forEach((file) => attempt(() => upload(file)));
  files.value = "";
};
form.addEventListener("submit", (event) => {
  event.preventDefault();
  void attempt(submit);
});

/** @param {SessionView | undefined} shown */
export function showComposer(shown) {
  const left = storageKey();
  session = shown?.takes_prompts ? shown : undefined;
  form.hidden = !session;
  stop.hidden = !["working", "needs_you", "stuck"].includes(session?.state ?? "");
  if (left === storageKey()) return;
  stopDictation();
  if (session) keep(stored(storageKey()));
}

async function submit() {
  if (uploads > 0) throw new Error("Wait for the attachments to finish.");
  if (!draft.text.trim() && draft.files.length === 0) return text.focus();
  const [sent, place] = [draft, storageKey()];
  send.disabled = true;
  const prompt = {
    session: session?.id,
    key: sent.key,
    text: sent.text,
    files: sent.files.map((file) => file.saved),
  };
  await post("prompt", prompt).finally(() => (send.disabled = false));
  if (stored(place).key === sent.key) keep(emptyDraft(), place);
  text.focus();
}

/** @param {File} file */
async function upload(file) {
  if (file.size > UPLOAD_LIMIT) throw new Error(`${file.name} is over the limit of 100 MB.`);
  const [request, progress, place] = [
    new XMLHttpRequest(),
    make("progress", { ariaLabel: `Uploading ${file.name}` }),
    storageKey(),
  ];
  const row = list.appendChild(attachment(file.name, progress, () => request.abort()));
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  request.open("POST", `api/upload?${new URLSearchParams({ session: session?.id ?? "", name: file.name })}`);
  uploads += 1;
  await new Promise((resume) => {
    request.onloadend = resume;
    request.send(file);
  });
  uploads -= 1;
  row.remove();
  if (request.status !== 200 || place !== storageKey())
    throw new Error(`${file.name} was not attached. ${request.status === 200 ? "" : request.responseText}`);
  edit({ files: [...draft.files, { name: file.name, saved: JSON.parse(request.responseText) }] });
  tell(`${file.name} is attached.`);
}

/** @param {string} name @param {HTMLElement | null} progress @param {() => void} remove */
function attachment(name, progress, remove) {
  const cross = button("×", "round", remove);
  cross.ariaLabel = `Remove ${name}`;
  return make("li", {}, make("span", {}, name), progress, cross);
}

/** A changed prompt is another prompt. @param {Partial<Draft>} change */
function edit(change) {
  keep({ ...draft, ...change, key: emptyDraft().key });
}

/** @param {string} place @returns {Draft} */
function stored(place) {
  return JSON.parse(localStorage.getItem(place) ?? "null") ?? emptyDraft();
}

/** The user may have left `place` since they began. @param {Draft} next */
function keep(next, place = storageKey()) {
  localStorage.setItem(place, JSON.stringify(next));
  if (place !== storageKey()) return;
  draft = next;
  if (text.value !== draft.text) text.value = draft.text;
  text.style.height = "auto";
  text.style.height = `${text.scrollHeight + 2}px`;
  [...list.children].filter((row) => !row.querySelector("progress")).forEach((row) => row.remove());
  list.prepend(
    ...draft.files.map((file) =>
      attachment(file.name, null, () => edit({ files: draft.files.filter((other) => other !== file) })),
    ),
  );
}

/** @returns {Draft} */
function emptyDraft() {
  return { key: crypto.getRandomValues(new Uint32Array(4)).join("-"), text: "", files: [] };
}

function storageKey() {
  return `draft:${session?.project}`;
}
