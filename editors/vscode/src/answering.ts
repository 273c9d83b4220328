// Taking an answer. The gate is the hub's: this only asks for what its verdict calls for.

import * as vscode from "vscode";
import type { EvidenceViewer } from "./evidence";
import type { Hub } from "./hub";
import type { ChoiceView, DecisionView, EditorEvent, Pick, Step, StepView, Verdict } from "./types";
import { attempt, inert } from "./words";

/** A key or click that was aimed at something else must not land on this. */
const GUARD_MS = 500;
const CONFIRMING_WORD = "allow";

const DECLINE: ChoiceView = {
  id: "deny",
  label: "Decline",
  role: "deny",
  description: null,
  needs_confirmation: false,
  text_prompt: null,
};

type Item = vscode.QuickPickItem & { choice?: ChoiceView; act?: () => unknown };

export class Answering {
  private waiting = "";
  private guardedUntil = 0;

  constructor(
    private readonly hub: Hub,
    private readonly evidence: EvidenceViewer,
  ) {
    hub.onChange(() => {
      const waiting = hub.decisions.map((decision) => decision.id).join();
      if (waiting !== this.waiting) [this.waiting, this.guardedUntil] = [waiting, Date.now() + GUARD_MS];
    });
    hub.onEvent((event) => attempt(() => this.onEvent(event)));
  }

  /** From a button that names its decision, or a key: that means the one on show, or else this window's only one. */
  async choose(choice: "allow" | "deny", named = this.evidence.shown) {
    const own = this.hub.decisions.filter((decision) => this.hub.state?.own.includes(decision.session));
    const decision = named ? this.hub.decision(named) : own.length === 1 ? own[0] : undefined;
    if (Date.now() < this.guardedUntil) return;
    const isDeclining = choice === "deny" && decision?.kind === "question" && decision.steps.length > 0;
    const found = isDeclining
      ? DECLINE
      : decision?.steps[0]?.choices.find((offered) => offered.id === choice);
    if (!decision || !found) return this.open(named);
    await this.withDecision(decision, async (token) => {
      const pick = await pickOf([found], token);
      if (pick) await this.send(decision, [pick], "first", token);
    });
  }

  /** The named decision, or else the next. */
  async open(named?: string) {
    const decision = named ? this.hub.decision(named) : this.hub.decisions[0];
    if (!decision)
      return void vscode.window.setStatusBarMessage(
        named ? "That decision has ended." : "Nothing is waiting.",
        4000,
      );
    await this.withDecision(decision, async (token) => {
      const picks: Pick[] = [];
      for (const step of decision.steps.length ? decision.steps : [undefined]) {
        const chosen = await this.ask(decision, step, token);
        const pick = chosen.length > 0 && (await pickOf(chosen, token));
        if (!pick) return;
        picks.push(pick);
      }
      await this.send(decision, picks, "first", token);
    });
  }

  private async onEvent(event: EditorEvent) {
    const decision = "decision" in event ? this.hub.decision(event.decision) : undefined;
    if (event.event === "confirming" && decision) {
      const picks = [{ choices: [event.choice], text: null }];
      await this.withDecision(decision, (token) => this.confirm(decision, picks, event.words, token));
    } else if (event.event === "alert") {
      // The first button is the default one.
      const isApproval = decision && decision.kind !== "question" && decision.steps.length > 0;
      const buttons = isApproval ? ["Review…", "Deny", "Allow"] : decision ? ["Review…"] : ["Go to It"];
      const show = event.is_urgent ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
      const pressed = await show(inert(event.line), ...buttons);
      if (pressed === "Go to It") this.hub.send({ call: "go_to", session: event.session });
      else if (pressed === "Review…") await this.open(decision?.id);
      else if (pressed) await this.choose(pressed === "Allow" ? "allow" : "deny", decision?.id);
    }
  }

  /** Whatever is open for a decision closes when that ends. */
  private async withDecision(
    decision: DecisionView,
    act: (token: vscode.CancellationToken) => Promise<void>,
  ) {
    const source = new vscode.CancellationTokenSource();
    const following = this.hub.onChange(() => this.hub.decision(decision.id) || source.cancel());
    this.hub.send({ call: "attend", decision: decision.id, attending: true });
    await act(source.token).finally(() => {
      following.dispose();
      this.hub.send({ call: "attend", decision: decision.id, attending: false });
    });
  }

  private async ask(decision: DecisionView, step: StepView | undefined, token: vscode.CancellationToken) {
    const title = `${decision.risk ?? decision.heading}. ${step?.question ?? decision.sentence}`;
    const options = { title, placeHolder: decision.elsewhere ?? decision.line, ignoreFocusOut: true };
    const choices: Item[] = (step?.choices ?? []).map((choice) => ({
      label: inert(choice.label),
      detail: choice.description ? inert(choice.description) : undefined,
      choice,
    }));
    // The first is preselected, so it is never an answer.
    const others: Item[] = [
      {
        label: "$(diff) Show details",
        detail: decision.preview ? inert(decision.preview) : undefined,
        act: () => this.evidence.show(decision),
      },
      {
        label: "$(arrow-right) Go to the agent",
        act: () => this.hub.send({ call: "go_to", session: decision.session }),
      },
    ];
    if (step?.question) others.push({ label: DECLINE.label, act: () => this.choose("deny", decision.id) });
    const picked = step?.multi_select
      ? await vscode.window.showQuickPick(choices, { ...options, canPickMany: true }, token)
      : [await vscode.window.showQuickPick(others.toSpliced(1, 0, ...choices), options, token)];
    await picked?.[0]?.act?.();
    return (picked ?? []).flatMap((item) => item?.choice ?? []);
  }

  private async send(decision: DecisionView, picks: Pick[], step: Step, token: vscode.CancellationToken) {
    const verdict = await this.hub.call<Verdict>({ call: "answer", decision: decision.id, picks, step });
    if ("taken" in verdict) vscode.window.setStatusBarMessage(verdict.taken.words, 4000);
    else await this.confirm(decision, picks, verdict.needs_confirmation.words, token);
  }

  private async confirm(
    decision: DecisionView,
    picks: Pick[],
    words: string,
    token: vscode.CancellationToken,
  ) {
    const [request, earliest] = [`Type "${CONFIRMING_WORD}" to confirm.`, Date.now() + GUARD_MS];
    const validateInput = (typed: string) =>
      CONFIRMING_WORD.startsWith(typed.trim().toLowerCase()) ? null : request;
    const options = {
      title: decision.origin,
      prompt: inert(`${words} ${request}`),
      ignoreFocusOut: true,
      validateInput,
    };
    if ((await vscode.window.showInputBox(options, token))?.trim().toLowerCase() !== CONFIRMING_WORD) return;
    await new Promise((resume) => setTimeout(resume, earliest - Date.now()));
    await this.send(decision, picks, "second", token);
  }
}

/** Undefined if the user gives up on its text. */
async function pickOf(choices: ChoiceView[], token: vscode.CancellationToken): Promise<Pick | undefined> {
  const prompt = choices.find((choice) => choice.text_prompt !== null)?.text_prompt;
  const text = prompt ? await vscode.window.showInputBox({ prompt, ignoreFocusOut: true }, token) : null;
  return text === undefined ? undefined : { choices: choices.map((choice) => choice.id), text };
}
