// The status bar's item.

import * as vscode from "vscode";
import type { Hub } from "./hub";
import { ICONS, inert } from "./words";

export function showStatus(hub: Hub): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left, 1);
  item.name = "Beckon";
  item.command = "beckon.status";
  const show = (icon: string, text: string, label: string, tone?: string) => {
    item.text = `$(${icon}) ${inert(text)}`;
    item.tooltip = label;
    item.accessibilityInformation = { label, role: "button" };
    item.backgroundColor = tone ? new vscode.ThemeColor(`statusBarItem.${tone}Background`) : undefined;
    item.show();
  };
  const tones: Record<string, string> = { needs_you: "warning", stuck: "warning", failed: "error" };
  const following = hub.onChange(() => {
    void vscode.commands.executeCommand("setContext", "beckon.hasDecision", hub.decisions.length > 0);
    if (!hub.state)
      return show("debug-disconnect", "Beckon: Offline", "Beckon's hub is not running. Click to start it.");
    const { text, label, state } = hub.state.status;
    show(hub.state.board.listening ? "mic-filled" : ICONS[state ?? "idle"], text, label, tones[state ?? ""]);
  });
  return vscode.Disposable.from(item, following);
}
