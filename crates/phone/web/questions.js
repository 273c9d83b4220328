// A batch of questions, as one form.

/** @import { DecisionView, Pick, StepView } from "./types.js" */
import { attempt, button, make } from "./dom.js";

/** @param {DecisionView} decision @param {(picks: Pick[]) => Promise<unknown>} send */
export function questionsForm(decision, send) {
  const questions = decision.steps.map((step, index) => question(step, `${decision.id}-${index}`));
  const decline = button("Decline", "", () => send([{ choices: ["deny"], text: null }]));
  const actions = make(
    "div",
    { className: "pair" },
    decline,
    make("button", { className: "primary" }, "Answer"),
  );
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    void attempt(() => send(questions.map(({ pick }) => pick())));
  };
  return make(
    "form",
    { className: "stack", onsubmit },
    ...questions.map(({ fieldset }) => fieldset),
    actions,
  );
}

/** @param {StepView} step @param {string} name */
function question(step, name) {
  const text = make("input", { ariaLabel: "Your answer", hidden: true });
  const options = step.choices.map((choice) => ({
    choice,
    box: make("input", { type: step.multi_select ? "checkbox" : "radio", name }),
  }));
  const chosen = () => options.filter(({ box }) => box.checked).map(({ choice }) => choice);
  const onchange = () => (text.hidden = chosen().every((choice) => choice.text_prompt === null));
  const rows = options.map(({ choice, box }) => {
    const description =
      choice.description !== null && make("span", { className: "muted" }, choice.description);
    return make("label", { className: "option" }, box, make("span", {}, choice.label, description));
  });
  const pick = () => {
    if (chosen().length === 0 || (!text.hidden && !text.value.trim())) {
      (text.hidden ? options[0]?.box : text)?.focus();
      throw new Error(`This still needs an answer: ${step.question}`);
    }
    return { choices: chosen().map((choice) => choice.id), text: text.hidden ? null : text.value };
  };
  return {
    fieldset: make(
      "fieldset",
      { className: "stack", onchange },
      make("legend", {}, step.question),
      ...rows,
      text,
    ),
    pick,
  };
}
