// Telling the hub about this window, and showing a session in it.

import * as vscode from "vscode";
import type { Hub } from "./hub";
import { attempt } from "./words";

const GROUPS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"];

export function followWindow(hub: Hub): vscode.Disposable {
  const pids = new Map<vscode.Terminal, number>();
  const report = () => {
    const active = vscode.window.activeTerminal;
    const window = {
      is_focused: vscode.window.state.focused,
      is_remote: vscode.env.remoteName !== undefined,
      folders: (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath),
      host: process.pid,
      terminals: [...pids.values()],
      active_terminal: (active && pids.get(active)) ?? null,
    };
    hub.send({ call: "window", window });
  };
  const learn = async (terminal: vscode.Terminal) => {
    const pid = await terminal.processId;
    if (pid && terminal.exitStatus === undefined) pids.set(terminal, pid);
    report();
  };
  const reveal = async (pid: number | null, title: string | null) => {
    const terminal = [...pids].find(([, own]) => own === pid)?.[0];
    if (terminal) terminal.show();
    else if (title) await showTab(title);
    // Older versions cannot raise their own window, and the desk does that.
    const raise = "workbench.action.focusWindow";
    if ((await vscode.commands.getCommands()).includes(raise)) await vscode.commands.executeCommand(raise);
  };
  vscode.window.terminals.forEach(learn);
  return vscode.Disposable.from(
    hub.onConnect(report),
    hub.onEvent((event) => event.event === "reveal" && attempt(() => reveal(event.terminal, event.title))),
    vscode.window.onDidChangeWindowState(report),
    vscode.window.onDidChangeActiveTerminal(report),
    vscode.window.onDidOpenTerminal(learn),
    vscode.window.onDidCloseTerminal((terminal) => pids.delete(terminal) && report()),
    vscode.workspace.onDidChangeWorkspaceFolders(report),
  );
}

/** A panel's tab has the session's title, cut short with an ellipsis if it is long. */
async function showTab(title: string) {
  const isIt = ({ label }: vscode.Tab) =>
    label === title || (label.endsWith("…") && title.startsWith(label.slice(0, -1)));
  const group = vscode.window.tabGroups.all.find((each) => each.tabs.some(isIt));
  const name = group && GROUPS[group.viewColumn - 1];
  if (!name) return;
  await vscode.commands.executeCommand(`workbench.action.focus${name}EditorGroup`);
  await vscode.commands.executeCommand("workbench.action.openEditorAtIndex", group.tabs.findIndex(isIt));
}
