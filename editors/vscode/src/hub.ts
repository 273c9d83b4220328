// The hub, as a child process that speaks JSON lines. It pushes every change, so nothing is polled.

import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import type { Beckon } from "./beckon";
import type { DecisionView, EditorCall, EditorEvent, EditorRequest } from "./types";

export type State = Extract<EditorEvent, { event: "board" }>;
type Response = Extract<EditorEvent, { event: "response" }>["result"];

const OFFLINE = "Beckon's hub is not running.";
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [250, 30_000];

export class Hub implements vscode.Disposable {
  /** Undefined while the hub cannot be reached. */
  state?: State;
  private readonly events = new vscode.EventEmitter<EditorEvent>();
  readonly onEvent = this.events.event;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChange = this.changes.event;
  private readonly callers = new Map<number, (response: Response) => void>();
  private calls = 0;
  private child?: ChildProcess;
  private retry?: NodeJS.Timeout;
  private retryMs = FIRST_RETRY_MS;

  constructor(private readonly beckon: Beckon) {
    void this.start();
  }

  /** This window's first. */
  get decisions(): DecisionView[] {
    const isOther = (decision: DecisionView) => Number(!this.state?.own.includes(decision.session));
    return this.state?.board.decisions.toSorted((one, other) => isOther(one) - isOther(other)) ?? [];
  }

  decision(id: string | null) {
    return this.state?.board.decisions.find((decision) => decision.id === id);
  }

  call<Result = null>(call: EditorCall): Promise<Result> {
    const request: EditorRequest = { id: this.calls++, call };
    return new Promise((resolve, reject) => {
      if (!this.state) return reject(new Error(OFFLINE));
      this.callers.set(request.id, (response) =>
        "Ok" in response ? resolve(response.Ok as Result) : reject(new Error(response.Err)),
      );
      this.child?.stdin?.write(`${JSON.stringify(request)}\n`);
    });
  }

  /** For calls whose outcome does not matter. */
  send(call: EditorCall) {
    this.call(call).catch(() => {});
  }

  dispose() {
    clearTimeout(this.retry);
    this.child?.removeAllListeners("close").kill();
  }

  private async start() {
    const program = await this.beckon.program.catch(() => undefined);
    if (!program) return this.receive({ event: "offline" });
    const child = (this.child = spawn(program, ["companion", "editor"], {
      stdio: ["pipe", "pipe", "ignore"],
    }));
    createInterface(child.stdout).on("line", (line) => this.receive(JSON.parse(line)));
    // Either error is followed by "close".
    child.stdin.on("error", () => {});
    child.on("error", () => {});
    child.on("close", () => {
      this.receive({ event: "offline" });
      this.retry = setTimeout(() => this.start(), this.retryMs);
      this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    });
  }

  private receive(event: EditorEvent) {
    if (event.event === "response") {
      this.callers.get(event.id)?.(event.result);
      this.callers.delete(event.id);
    } else if (event.event === "board") {
      [this.state, this.retryMs] = [event, FIRST_RETRY_MS];
      this.changes.fire();
    } else if (event.event === "offline") {
      this.state = undefined;
      this.callers.forEach((caller) => caller({ Err: OFFLINE }));
      this.callers.clear();
      this.changes.fire();
    } else {
      this.events.fire(event);
    }
  }

  /** Runs now if the hub is there, and again each time that it comes back. */
  onConnect(act: () => void): vscode.Disposable {
    let wasConnected = false;
    const check = () => {
      if (this.state && !wasConnected) act();
      wasConnected = !!this.state;
    };
    check();
    return this.onChange(check);
  }
}
