// The palette's commands. Most only run `beckon`, whose settings are the one source of truth.

import * as vscode from "vscode";
import type { Answering } from "./answering";
import type { Beckon } from "./beckon";
import type { EvidenceViewer } from "./evidence";
import type { Hub } from "./hub";
import type { Integration } from "./integration";
import { type Row, sessionName, stateWords } from "./sessions";
import { ICONS, attempt, inert } from "./words";

type Parts = {
  beckon: Beckon;
  hub: Hub;
  evidence: EvidenceViewer;
  answering: Answering;
  integration: Integration;
};

export function registerCommands(parts: Parts): vscode.Disposable {
  const { beckon, hub, evidence, answering, integration } = parts;
  const tell = async (...words: string[]) =>
    void vscode.window.showInformationMessage(inert(await beckon.run(...words)));
  const commands: Record<string, (argument: never) => unknown> = {
    setUp: () => integration.change("setup"),
    remove: () => integration.change("remove"),
    toggleHooks: () => integration.toggle(),
    enableVoice: () => inTerminal(beckon, "Beckon: Voice", "voice", "on"),
    disableVoice: () => tell("voice", "off"),
    testNotification: () =>
      void vscode.window.showWarningMessage("Beckon: this is how an agent asks for you in the editor."),
    testPermissionSound: () => beckon.run("test", "permission"),
    testCompletionSound: () => beckon.run("test", "finished"),
    testAlert: () => beckon.run("test", "high"),
    status: () => (hub.state ? showAll(parts) : beckon.run("status")),
    pair: () => inTerminal(beckon, "Beckon: Phone", "phone"),
    mute: async () => {
      const lengths = [["30 minutes", "30m"], ["2 hours", "2h"], ["Until I unmute"]];
      const mutes = lengths.map(([label = "", ...length]) => ({ label, words: ["mute", ...length] }));
      const items = hub.state?.board.is_muted ? [{ label: "Unmute", words: ["unmute"] }, ...mutes] : mutes;
      const picked = await vscode.window.showQuickPick(items, {
        placeHolder: "Silence sounds and speech for how long?",
      });
      if (picked) await tell(...picked.words);
    },
    settings: () => changeSetting(beckon),
    next: (from?: Source) => answering.open(decisionOf(from)),
    allow: (from?: Source) => answering.choose("allow", decisionOf(from)),
    deny: (from?: Source) => answering.choose("deny", decisionOf(from)),
    details: (row?: Row) => {
      const decision = row?.decision ? hub.decision(row.decision) : hub.decisions[0];
      return decision && evidence.show(decision);
    },
    goTo: (session: string) => hub.send({ call: "go_to", session }),
  };
  const register = ([name, act]: [string, (argument: never) => unknown]) =>
    vscode.commands.registerCommand(`beckon.${name}`, (argument) => attempt(() => act(argument as never)));
  return vscode.Disposable.from(...Object.entries(commands).map(register));
}

/** A row of the side view, or the editor that shows a decision's details. */
type Source = Row | vscode.Uri;

function decisionOf(from?: Source) {
  return from instanceof vscode.Uri ? from.authority : from?.decision;
}

async function showAll({ hub, answering }: Parts) {
  const decisions = hub.decisions.map((decision) => ({
    label: `$(question) ${inert(`${decision.risk ?? decision.heading}. ${decision.sentence}`)}`,
    detail: inert(decision.origin),
    act: () => answering.open(decision.id),
  }));
  const sessions = (hub.state?.board.sessions ?? []).map((session) => ({
    label: `$(${ICONS[session.state]}) ${inert(sessionName(session))}`,
    description: inert(`${session.group}. ${stateWords(session)}`),
    detail: inert(session.summary) || undefined,
    act: () => hub.send({ call: "go_to", session: session.id }),
  }));
  await (
    await vscode.window.showQuickPick([...decisions, ...sessions], { placeHolder: hub.state?.board.headline })
  )?.act();
}

async function changeSetting(beckon: Beckon) {
  const lines = (await beckon.run("config", "get")).matchAll(/^(\S+) = (.*)$/gm);
  const settings = [...lines].map(([, label = "", description = ""]) => ({ label, description }));
  const setting = await vscode.window.showQuickPick(settings, { placeHolder: "Which setting?" });
  if (!setting) return;
  const value = ["true", "false"].includes(setting.description)
    ? await vscode.window.showQuickPick(["true", "false"], { placeHolder: setting.label })
    : await vscode.window.showInputBox({
        prompt: setting.label,
        value: (await beckon.run("config", "get", setting.label)).trimEnd(),
      });
  if (value === undefined) return;
  await beckon.run("config", "set", setting.label, value);
  vscode.window.setStatusBarMessage(`${setting.label} is changed.`, 4000);
}

/** For a command that asks a question or draws a code. A task's terminal stays open to be read. */
async function inTerminal(beckon: Beckon, name: string, ...words: string[]) {
  const execution = new vscode.ProcessExecution(await beckon.program, words);
  const task = new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, name, "Beckon", execution);
  task.presentationOptions = { focus: true, clear: true, echo: false };
  await vscode.tasks.executeTask(task);
}
