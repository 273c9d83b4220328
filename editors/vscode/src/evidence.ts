// A decision's full text, in an editor that closes when the decision ends.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Hub } from "./hub";
import type { DecisionView, Evidence } from "./types";

const SCHEME = "beckon";
const POLICY = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'">`;

export class EvidenceViewer implements vscode.Disposable {
  /** By address, whose authority is the decision. */
  private readonly texts = new Map<string, string>();
  private readonly pages = new Map<string, vscode.WebviewPanel>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (address) => this.texts.get(address.toString()),
  });

  constructor(private readonly hub: Hub) {
    hub.onChange(() => this.closeEnded());
  }

  async show(decision: DecisionView) {
    const evidence = await this.hub.call<Evidence>({ call: "details", decision: decision.id });
    const keep = (name: string, text: string) => {
      const address = vscode.Uri.from({ scheme: SCHEME, authority: decision.id, path: `/${name}` });
      this.texts.set(address.toString(), text);
      return address;
    };
    if (evidence.form === "comparison") {
      const name = path.basename(evidence.name);
      const sides = [keep(`before/${name}`, evidence.before), keep(`after/${name}`, evidence.after)];
      await vscode.commands.executeCommand("vscode.diff", ...sides, `${name} (proposed)`);
    } else if (evidence.form === "text") {
      const document = await vscode.workspace.openTextDocument(keep(decision.heading, evidence.text));
      await vscode.window.showTextDocument(
        await vscode.languages.setTextDocumentLanguage(document, evidence.language),
      );
    } else {
      // The editor's own preview would load the agent's images and follow its links.
      this.pages.get(decision.id)?.dispose();
      const page = vscode.window.createWebviewPanel(SCHEME, decision.heading, vscode.ViewColumn.Active);
      page.webview.html = `<!doctype html><html lang="en">${POLICY}${evidence.html}</html>`;
      this.pages.set(decision.id, page);
      page.onDidDispose(() => this.pages.delete(decision.id));
    }
  }

  /** The decision whose details are in front. */
  get shown() {
    const address = vscode.window.activeTextEditor?.document.uri;
    return address?.scheme === SCHEME
      ? address.authority
      : [...this.pages].find(([, page]) => page.active)?.[0];
  }

  dispose() {
    this.provider.dispose();
  }

  private closeEnded() {
    const hasEnded = (address?: vscode.Uri) =>
      address?.scheme === SCHEME && !this.hub.decision(address.authority);
    for (const [decision, page] of this.pages) {
      if (!this.hub.decision(decision) && this.pages.delete(decision)) page.dispose();
    }
    const ended = [...this.texts.keys()].filter((address) => hasEnded(vscode.Uri.parse(address)));
    if (ended.length === 0) return;
    ended.forEach((address) => this.texts.delete(address));
    const shows = ({ input }: vscode.Tab) =>
      input instanceof vscode.TabInputTextDiff
        ? input.modified
        : input instanceof vscode.TabInputText
          ? input.uri
          : undefined;
    void vscode.window.tabGroups.close(
      vscode.window.tabGroups.all.flatMap((group) => group.tabs.filter((tab) => hasEnded(shows(tab)))),
    );
  }
}
