// Wires the parts together. Nothing here waits, so the editor is never held up.

import * as vscode from "vscode";
import { Answering } from "./answering";
import { Beckon } from "./beckon";
import { registerCommands } from "./commands";
import { EvidenceViewer } from "./evidence";
import { Hub } from "./hub";
import { Integration } from "./integration";
import { SessionList } from "./sessions";
import { showStatus } from "./status";
import { followWindow } from "./window";

export function activate(context: vscode.ExtensionContext) {
  const beckon = new Beckon(context);
  const hub = new Hub(beckon);
  const evidence = new EvidenceViewer(hub);
  const answering = new Answering(hub, evidence);
  const integration = new Integration(beckon, hub, {
    global: context.globalState,
    project: context.workspaceState,
  });
  context.subscriptions.push(
    hub,
    evidence,
    integration,
    new SessionList(hub),
    showStatus(hub),
    followWindow(hub),
    registerCommands({ beckon, hub, evidence, answering, integration }),
  );
}
