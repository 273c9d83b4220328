// Putting Beckon's hooks into the agents' settings and taking them out, and the bell that shows whether they are in.

import * as vscode from "vscode";
import { type Beckon, projectFolder } from "./beckon";
import type { Hub } from "./hub";
import type { Hooks } from "./types";
import { inert } from "./words";

type Scope = keyof Hooks;
const SCOPES: Scope[] = ["global", "project"];
const TURNED_OFF = "scopesTurnedOff";

export class Integration implements vscode.Disposable {
  private readonly bell = vscode.window.createStatusBarItem("hooks", vscode.StatusBarAlignment.Left, 0);
  private output?: vscode.OutputChannel;

  constructor(
    private readonly beckon: Beckon,
    private readonly hub: Hub,
    private readonly memory: vscode.Memento,
  ) {
    this.bell.name = "Beckon's Hooks";
    this.bell.command = "beckon.toggleHooks";
    const refresh = () => void this.scopesInUse().catch(() => {});
    hub.onConnect(refresh);
    // They may have been changed from a terminal, or another window.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh());
  }

  async change(verb: "setup" | "remove") {
    const items = [
      { label: "Global", detail: "For every project", scope: "global" as const },
      ...(projectFolder()
        ? [{ label: "This project", detail: projectFolder(), scope: "project" as const }]
        : []),
    ];
    const scope = (await vscode.window.showQuickPick(items, { placeHolder: "Whose settings?" }))?.scope;
    if (!scope) return;
    const change = await this.run(verb, scope, "--dry-run");
    this.log(change.replaceAll("Nothing was changed.\n", ""));
    if (!change.includes("The change to")) return void vscode.window.showInformationMessage(inert(change));
    const question = "The Output panel shows the change to your agents' settings. Make it?";
    if (!(await vscode.window.showInformationMessage(question, "Make the Change"))) return;
    const outcome = await this.run(verb, scope, "--yes");
    this.log(outcome);
    const results = outcome.split("\n").filter((line) => /is set up|are out of|does not trust/.test(line));
    void vscode.window.showInformationMessage(inert(results.join(" ")));
  }

  /** Only what the bell took out is put back without showing the change. */
  async toggle() {
    const [inUse, turnedOff] = [await this.scopesInUse(), this.memory.get<Scope[]>(TURNED_OFF)];
    if (inUse.length === 0 && !turnedOff) return this.change("setup");
    await this.memory.update(TURNED_OFF, inUse.length ? inUse : undefined);
    for (const scope of inUse.length ? inUse : (turnedOff ?? [])) {
      await this.run(inUse.length ? "remove" : "setup", scope, "--yes");
    }
  }

  dispose() {
    this.bell.dispose();
    this.output?.dispose();
  }

  private async run(verb: string, scope: Scope, flag: string) {
    try {
      return await this.beckon.run(verb, flag, ...(scope === "project" ? ["--project"] : []));
    } catch (error) {
      // With the block to paste by hand.
      if (error instanceof Error) this.log(`${error.message}\n${error.cause}`);
      throw error;
    } finally {
      this.scopesInUse().catch(() => {});
    }
  }

  private async scopesInUse() {
    const hooks = await this.hub.call<Hooks>({ call: "hooks", folder: projectFolder() ?? null });
    const inUse = SCOPES.filter((scope) => hooks[scope]);
    const label = inUse.length
      ? "Beckon's hooks are on. Click to turn them off."
      : "Beckon's hooks are off. Click to turn them on.";
    this.bell.text = inUse.length ? "$(bell)" : "$(bell-slash)";
    this.bell.tooltip = label;
    this.bell.accessibilityInformation = { label, role: "button" };
    this.bell.show();
    return inUse;
  }

  private log(text: string) {
    this.output ??= vscode.window.createOutputChannel("Beckon");
    this.output.replace(text);
    this.output.show(true);
  }
}
