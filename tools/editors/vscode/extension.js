// Starts `tare lsp` for rule files, from an installed program or else from its own copy.
"use strict";

const { execFile } = require("node:child_process");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient, TransportKind } = require("vscode-languageclient/node");

let client;
let lastRestart = Promise.resolve();

const USUAL_COMMAND = "tare";

// The extension's own copy, which VS Code runs with the Node that it has inside it.
function builtInServer(options) {
  return { module: path.join(__dirname, "tare-lang/dist/command/main.js"), args: ["lsp"], transport: TransportKind.stdio, options };
}

async function reportMissing(command, problem) {
  const cause = problem.code === "ENOENT" ? "was not found" : "could not be run";
  const choice = await vscode.window.showWarningMessage(
    `The program "${command}" in the setting tare.path ${cause}, so the extension uses its own copy of Tare.`,
    "Open Settings",
  );
  if (choice) await vscode.commands.executeCommand("workbench.action.openSettings", "tare.path");
}

// A native program is quicker, and has all the cores.
async function chooseServer() {
  const command = vscode.workspace.getConfiguration("tare").get("path") || USUAL_COMMAND;
  const options = { cwd: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath };
  try {
    await promisify(execFile)(command, ["--version"], { ...options, timeout: 10000 });
    return { command, args: ["lsp"], options };
  } catch (problem) {
    // Not awaited: the message may stay open for good.
    if (command !== USUAL_COMMAND) reportMissing(command, problem);
    return builtInServer(options);
  }
}

async function start() {
  if (!vscode.workspace.isTrusted) return;
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "tare" }));
  client = new LanguageClient("tare", "Tare", await chooseServer(), { documentSelector });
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
