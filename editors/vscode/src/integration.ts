// Putting Beckon's hooks into the agents' settings and taking them out, and the bell that shows whether they are in.

import * as vscode from "vscode";
import { type Beckon, projectFolder } from "./beckon";
import type { Hub } from "./hub";
import type { Hooks } from "./types";
import { inert } from "./words";

type Scope = keyof Hooks;
const SCOPES: Scope[] = ["global", "project"];
const TURNED_OFF = "agentsTurnedOff";

export class Integration implements vscode.Disposable {
  private readonly bell = vscode.window.createStatusBarItem("hooks", vscode.StatusBarAlignment.Left, 0);
  private output?: vscode.OutputChannel;

  constructor(
    private readonly beckon: Beckon,
    private readonly hub: Hub,
    private readonly memory: Record<Scope, vscode.Memento>,
  ) {
    this.bell.name = "Beckon's Hooks";
    this.bell.command = "beckon.toggleHooks";
    const refresh = () => void this.hooks().catch(() => {});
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
    const change = await this.run(scope, verb, "--dry-run");
    this.log(change.replaceAll("Nothing was changed.\n", ""));
    if (!change.includes("The change to")) return;
    const question = "The Output panel shows the change to your agents' settings. Make it?";
    if (!(await vscode.window.showInformationMessage(question, "Make the Change"))) return;
    const outcome = await this.run(scope, verb, "--yes");
    this.log(outcome);
    const results = outcome.split("\n").filter((line) => /is set up|are out of|does not trust/.test(line));
    void vscode.window.showInformationMessage(inert(results.join(" ")));
  }

  /** Only what the bell took out is put back without showing the change. */
  async toggle() {
    const hooks = await this.hooks();
    const isOn = SCOPES.some((scope) => hooks[scope].length > 0);
    const agentsOf = (scope: Scope) =>
      isOn ? hooks[scope] : this.memory[scope].get<string[]>(TURNED_OFF, []);
    if (SCOPES.every((scope) => agentsOf(scope).length === 0)) return this.change("setup");
    for (const scope of SCOPES) {
      const agents = agentsOf(scope);
      await this.memory[scope].update(TURNED_OFF, isOn ? agents : undefined);
      for (const agent of agents) await this.run(scope, isOn ? "remove" : "setup", agent, "--yes");
    }
  }

  dispose() {
    this.bell.dispose();
    this.output?.dispose();
  }

  /** One agent's broken file does not stop the others. What is printed then has the block to paste by hand. */
  private async run(scope: Scope, ...words: string[]) {
    const printed = await this.beckon
      .run(...words, ...(scope === "project" ? ["--project"] : []))
      .catch((error: Error) => {
        void vscode.window.showErrorMessage(inert(error.message));
        this.log(`${error.message}\n${error.cause}`);
        return String(error.cause);
      });
    this.hooks().catch(() => {});
    return printed;
  }

  private async hooks() {
    const hooks = await this.hub.call<Hooks>({ call: "hooks", folder: projectFolder() ?? null });
    const isOn = SCOPES.some((scope) => hooks[scope].length > 0);
    const label = isOn
      ? "Beckon's hooks are on. Click to turn them off."
      : "Beckon's hooks are off. Click to turn them on.";
    this.bell.text = isOn ? "$(bell)" : "$(bell-slash)";
    this.bell.tooltip = label;
    this.bell.accessibilityInformation = { label, role: "button" };
    this.bell.show();
    return hooks;
  }

  private log(text: string) {
    this.output ??= vscode.window.createOutputChannel("Beckon");
    this.output.replace(text);
    this.output.show(true);
  }
}
