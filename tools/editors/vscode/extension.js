// Starts `tare lsp` for rule files, and says what to do when it cannot.
"use strict";

const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;
let lastRestart = Promise.resolve();

async function reportMissing(command, problem) {
  const cause = problem.code === "ENOENT" ? "was not found" : "could not be run";
  const choice = await vscode.window.showErrorMessage(
    `The program "${command}" ${cause}, so rule files have only highlighting. ` +
      "Install Tare, or put the full path of the program in the setting tare.path.",
    "Open Settings",
  );
  if (choice) await vscode.commands.executeCommand("workbench.action.openSettings", "tare.path");
}

async function start() {
  if (!vscode.workspace.isTrusted) return;
  const command = vscode.workspace.getConfiguration("tare").get("path") || "tare";
  const options = { cwd: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath };
  try {
    await promisify(execFile)(command, ["--version"], { ...options, timeout: 10000 });
  } catch (problem) {
    // Not awaited: the message may stay open for good.
    reportMissing(command, problem);
    return;
  }
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "tare" }));
  client = new LanguageClient("tare", "Tare", { command, args: ["lsp"], options }, { documentSelector });
  await client.start();
}

async function stop() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.dispose();
}

// One after another, so that two servers never run. The client shows its own failures.
function restart() {
  lastRestart = lastRestart.then(stop).catch(console.error).then(start).catch(console.error);
  return lastRestart;
}

function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("tare.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("tare.path")) restart();
    }),
  );
  return restart();
}

module.exports = { activate, deactivate: () => lastRestart.then(stop) };
