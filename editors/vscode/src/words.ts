// Showing text and faults in the editor's own controls.

import * as vscode from "vscode";
import type { SessionState } from "./types";

export const ICONS: Record<SessionState, string> = {
  needs_you: "bell-dot",
  failed: "error",
  stuck: "debug-pause",
  unreachable: "debug-disconnect",
  finished: "check",
  working: "pulse",
  idle: "circle-outline",
};

/** Notifications and prompts turn `[a](command:b)` into a link, and labels turn `$(c)` into an icon. */
export function inert(text: string) {
  return text.replace(/([\]$])\(/g, "$1\u200A(");
}

/** Tells the user if it fails. */
export async function attempt(act: () => unknown) {
  try {
    await act();
  } catch (error) {
    void vscode.window.showErrorMessage(inert(error instanceof Error ? error.message : String(error)));
  }
}
