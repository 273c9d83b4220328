// Finding and running the `beckon` program.

import { execFile } from "node:child_process";
import { constants, promises as fs } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

const NAME = process.platform === "win32" ? "beckon.exe" : "beckon";

export class Beckon {
  readonly program: Promise<string>;

  constructor(context: vscode.ExtensionContext) {
    this.program = installed().then((found) => found ?? copyOut(context));
  }

  /** What it prints. If it fails, the error is its complaint and the cause is what it printed. */
  async run(...words: string[]): Promise<string> {
    const program = await this.program;
    return new Promise((resolve, reject) =>
      execFile(program, words, { cwd: projectFolder() }, (error, printed, complaint) =>
        error ? reject(new Error(complaint.trim() || error.message, { cause: printed })) : resolve(printed),
      ).stdin?.end(),
    );
  }
}

export function projectFolder() {
  return vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
}

async function installed() {
  const usual = [".cargo/bin", ".local/bin"].map((folder) => path.join(homedir(), folder));
  // A relative folder would let the workspace supply the program.
  for (const folder of [...(process.env.PATH ?? "").split(path.delimiter), ...usual].filter(
    path.isAbsolute,
  )) {
    const program = path.join(folder, NAME);
    const isThere = await fs.access(program, constants.X_OK).then(
      async () => (await fs.stat(program)).isFile(),
      () => false,
    );
    if (isThere) return program;
  }
}

/** Hooks name this path, and the extension's own folder changes with each update. */
async function copyOut(context: vscode.ExtensionContext) {
  const [ours, lasting] = [
    context.asAbsolutePath(`bin/${NAME}`),
    path.join(context.globalStorageUri.fsPath, NAME),
  ];
  const [bundled, copied] = await Promise.all([fs.stat(ours), fs.stat(lasting).catch(() => undefined)]);
  if (copied && copied.ctimeMs >= bundled.ctimeMs) return lasting;
  const draft = `${lasting}.${process.pid}`;
  await fs.mkdir(path.dirname(lasting), { recursive: true });
  await fs.copyFile(ours, draft);
  await fs.chmod(draft, 0o755);
  // Windows lets a running program be renamed, but not replaced.
  if (copied && process.platform === "win32") await fs.rename(lasting, `${lasting}.old`).catch(() => {});
  await fs.rename(draft, lasting);
  return lasting;
}
