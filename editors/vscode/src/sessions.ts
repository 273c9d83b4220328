// The side view: groups, their sessions, and each session's decisions.

import * as vscode from "vscode";
import type { Hub } from "./hub";
import type { DecisionView, SessionView } from "./types";
import { ICONS } from "./words";

export type Row = vscode.TreeItem & { children?: Row[]; decision?: string };

const MINUTE_MS = 60_000;
const { Expanded, None } = vscode.TreeItemCollapsibleState;

export class SessionList implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = vscode.window.createTreeView("beckon.sessions", { treeDataProvider: this });
  private clock?: NodeJS.Timeout;

  constructor(private readonly hub: Hub) {
    hub.onChange(() => this.refresh());
    this.view.onDidChangeVisibility(() => this.refresh());
  }

  getTreeItem(row: Row) {
    return row;
  }

  getChildren(row?: Row): Row[] {
    if (row) return row.children ?? [];
    const groups = new Map<string, Row[]>();
    for (const session of this.hub.state?.board.sessions ?? []) {
      const decisions = this.hub.state?.board.decisions.filter((decision) => decision.session === session.id);
      groups.set(session.group, [...(groups.get(session.group) ?? []), sessionRow(session, decisions ?? [])]);
    }
    return [...groups].map(([label, children]) => ({
      id: `group ${label}`,
      label,
      children,
      collapsibleState: Expanded,
    }));
  }

  dispose() {
    clearTimeout(this.clock);
    this.view.dispose();
  }

  private refresh() {
    const board = this.hub.state?.board;
    this.view.badge = { value: board?.decisions.length ?? 0, tooltip: board?.headline ?? "" };
    this.view.message = board
      ? board.sessions.length > 1
        ? board.headline
        : undefined
      : "Beckon's hub is not running.";
    this.changes.fire();
    // Only the times on show move on by themselves.
    clearTimeout(this.clock);
    if (this.view.visible && board?.sessions.length) this.clock = setTimeout(() => this.refresh(), MINUTE_MS);
  }
}

export function stateWords(session: SessionView) {
  const minutes = Math.floor((Date.now() - session.since) / MINUTE_MS);
  return minutes < 1 ? session.state_words : `${session.state_words}, ${minutes} min`;
}

export function sessionName(session: SessionView) {
  return [session.agent, session.title].filter(Boolean).join(": ");
}

function sessionRow(session: SessionView, decisions: DecisionView[]): Row {
  const [label, state] = [sessionName(session), stateWords(session)];
  const line = `${label}. ${state}. ${session.summary}`;
  return {
    // The editor remembers a row as it first saw it, which may be with nothing to expand.
    id: `${session.id} ${decisions.length > 0}`,
    label,
    description: [state, session.summary].filter(Boolean).join(". "),
    tooltip: line,
    accessibilityInformation: { label: line },
    iconPath: new vscode.ThemeIcon(ICONS[session.state]),
    command: { command: "beckon.goTo", title: "Go to it", arguments: [session.id] },
    collapsibleState: decisions.length ? Expanded : None,
    children: decisions.map(decisionRow),
  };
}

function decisionRow(decision: DecisionView): Row {
  const isRisky = decision.steps[0]?.choices[0]?.needs_confirmation;
  return {
    id: decision.id,
    decision: decision.id,
    label: `${decision.risk ?? decision.heading}. ${decision.sentence}`,
    tooltip: [decision.line, decision.preview].filter(Boolean).join("\n"),
    accessibilityInformation: { label: decision.line },
    iconPath: isRisky
      ? new vscode.ThemeIcon("warning", new vscode.ThemeColor("errorForeground"))
      : new vscode.ThemeIcon("question"),
    contextValue: decision.kind !== "question" && decision.steps.length ? "approval" : "decision",
    command: { command: "beckon.next", title: "Answer", arguments: [{ decision: decision.id }] },
  };
}
