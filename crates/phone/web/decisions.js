// The cards of waiting decisions. A card stays as it is until the hub says that it has changed or ended.

/** @import { ChoiceView, DecisionView, DetailsView, Pick, Step, Verdict } from "./types.js" */
import { get, post } from "./api.js";
import { announce, button, find, fromServer, make } from "./dom.js";
import { questionsForm } from "./questions.js";
import { speak } from "./speech.js";

const GUARD_MS = 500;
const ATTEND_EVERY_MS = 30_000;

const section = find("decisions", HTMLElement);
const heading = make("h2", {}, "Needs you");
/** @type {Map<string, { card: HTMLElement, shown: string }>} */
const cards = new Map();
let guardedUntil = 0;

// A tap that was aimed before the cards moved must not land on what is there now.
const guard = () => (guardedUntil = performance.now() + GUARD_MS);
const refuseEarly = (/** @type {Event} */ event) => {
  if (
    performance.now() >= guardedUntil ||
    !(event.target instanceof Element && event.target.closest("button"))
  )
    return;
  event.preventDefault();
  event.stopPropagation();
};
section.addEventListener("click", refuseEarly, true);
section.addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
  true,
);
setInterval(() => cards.forEach((_, id) => attend(id)), ATTEND_EVERY_MS);

/** @param {DecisionView[]} decisions */
export function showDecisions(decisions) {
  const hadFocus = section.contains(document.activeElement);
  for (const [id, { card }] of cards) {
    if (decisions.some((decision) => decision.id === id)) continue;
    card.remove();
    cards.delete(id);
    guard();
  }
  for (const decision of decisions) {
    const [known, shown] = [cards.get(decision.id), JSON.stringify(decision.steps)];
    if (known?.shown === shown) continue;
    const card = cardOf(decision);
    cards.set(decision.id, { card, shown });
    guard();
    if (known) {
      known.card.replaceWith(card);
      continue;
    }
    section.append(card);
    // Below an open conversation it would be off the screen.
    if (cards.size === 1) card.scrollIntoView({ block: "nearest" });
    announce(decision.line);
    speak(decision.line);
    attend(decision.id);
  }
  if (cards.size === 0) heading.remove();
  else if (!heading.isConnected) section.prepend(heading);
  if (hadFocus && !section.contains(document.activeElement))
    (section.querySelector("h3") ?? find("title", HTMLElement)).focus();
}

/** While it is open here, a request that hides the agent's own prompt is not let go. @param {string} decision */
function attend(decision) {
  if (!document.hidden) post("attend", { decision }).catch(() => {});
}

/** @param {DecisionView} decision */
function cardOf(decision) {
  const evidence = make(
    "div",
    { className: "stack" },
    decision.preview !== null && make("pre", {}, decision.preview),
  );
  const controls = make("fieldset", { className: "stack" });
  const hasQuestions = decision.steps.some((step) => step.question !== null);
  const risk = decision.risk !== null && make("span", { className: `badge ${decision.tier}` }, decision.risk);
  if (decision.kind !== "question") void showDetails(decision, evidence);
  if (decision.elsewhere !== null) controls.append(make("p", { className: "muted" }, decision.elsewhere));
  else if (hasQuestions)
    controls.append(questionsForm(decision, (picks) => send(decision, controls, picks, "first")));
  else showChoices(decision, controls);
  return make(
    "article",
    { className: "card" },
    make(
      "div",
      {},
      make("h3", { className: "spread", tabIndex: -1 }, decision.heading, " ", risk),
      make("p", { className: "muted" }, decision.origin),
    ),
    !hasQuestions && make("p", { className: "sentence" }, decision.sentence),
    decision.kind !== "question" && evidence,
    controls,
  );
}

/** @param {DecisionView} decision @param {HTMLElement} evidence @returns {Promise<void>} */
async function showDetails(decision, evidence) {
  /** @type {DetailsView | null} */
  const view = await get("details", { decision: decision.id }).catch(() => null);
  if (!view)
    return evidence.append(
      button("Show all of it", "", () => (evidence.lastChild?.remove(), showDetails(decision, evidence))),
    );
  const { format, text, stakes } = view.details;
  const marks = /** @type {Record<string, string>} */ (
    format === "diff" ? { "+": "added", "-": "removed" } : {}
  );
  const lines = () =>
    text.split(/^/m).map((line) => make("span", { className: marks[line.charAt(0)] ?? "" }, line));
  const whole =
    view.html === null
      ? make("pre", {}, ...(text.length < 200_000 ? lines() : [text]))
      : fromServer(view.html);
  const height = evidence.offsetHeight;
  evidence.replaceChildren(
    make("div", { className: "evidence", tabIndex: 0, role: "group", ariaLabel: "In full" }, whole),
    ...stakes.map((stake) => make("p", { className: "muted" }, stake)),
  );
  if (evidence.offsetHeight !== height) guard();
}

/** @param {DecisionView} decision @param {HTMLFieldSetElement} controls */
function showChoices(decision, controls) {
  const [allow, deny, ...others] = decision.steps[0]?.choices ?? [];
  if (!allow || !deny) return;
  const offer = (/** @type {ChoiceView} */ choice, /** @type {string} */ className) =>
    button(choice.label, className, () =>
      choice.text_prompt === null
        ? choose(decision, controls, choice)
        : askForText(decision, controls, choice),
    );
  const more = make("div", { className: "stack" }, ...others.map((choice) => offer(choice, "wide")));
  controls.replaceChildren(
    make(
      "div",
      { className: "pair" },
      offer(deny, ""),
      offer(allow, allow.needs_confirmation ? "" : "primary"),
    ),
    make("details", { hidden: others.length === 0 }, make("summary", {}, "More choices"), more),
  );
}

/** @param {DecisionView} decision @param {HTMLFieldSetElement} controls @param {ChoiceView} choice */
function askForText(decision, controls, choice) {
  const text = make("textarea", { rows: 3 });
  const finish = button(choice.label, "primary", () =>
    send(decision, controls, [{ choices: [choice.id], text: text.value }], "first"),
  );
  swap(
    controls,
    text,
    make("label", {}, choice.text_prompt, text),
    make("div", { className: "pair" }, back(decision, controls), finish),
  );
}

/** @param {DecisionView} decision @param {HTMLFieldSetElement} controls @param {ChoiceView} choice @param {Step} step */
async function choose(decision, controls, choice, step = "first") {
  const verdict = await send(decision, controls, [{ choices: [choice.id], text: null }], step);
  if (!("needs_confirmation" in verdict)) return;
  const warning = make("p", { className: "warning", tabIndex: -1 }, verdict.needs_confirmation.words);
  const confirm = button("Yes, allow it", "danger", () => choose(decision, controls, choice, "second"));
  speak(verdict.needs_confirmation.words);
  // Back takes the side where Allow was.
  swap(controls, warning, warning, make("div", { className: "pair" }, confirm, back(decision, controls)));
}

/** @param {DecisionView} decision @param {HTMLFieldSetElement} controls */
function back(decision, controls) {
  return button("Back", "", () => {
    showChoices(decision, controls);
    guard();
    controls.parentElement?.querySelector("h3")?.focus();
  });
}

/** @param {HTMLElement} controls @param {HTMLElement} focused @param {HTMLElement[]} children */
function swap(controls, focused, ...children) {
  controls.replaceChildren(...children);
  guard();
  focused.focus();
}

/**
 * The card goes only when the hub's own event says that the decision has ended.
 * @param {DecisionView} decision @param {HTMLFieldSetElement} controls @param {Pick[]} picks @param {Step} step
 * @returns {Promise<Verdict>}
 */
function send(decision, controls, picks, step) {
  controls.parentElement?.querySelector("h3")?.focus({ preventScroll: true });
  controls.disabled = true;
  return post("answer", { decision: decision.id, picks, step }).finally(() => (controls.disabled = false));
}
