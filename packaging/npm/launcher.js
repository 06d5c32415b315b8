#!/usr/bin/env node
// Starts the binary, which npm has installed as the one optional dependency that fits this machine.
"use strict";

const { spawn } = require("node:child_process");

/** @type {NodeJS.Signals[]} */
const FORWARDED_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** @type {(message: string) => never} */
const fail = (message) => {
  console.error(`error: ${message}`);
  process.exit(1);
};

/** @returns {string} */
function findBinary() {
  const name = `session-insight-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/bin/session-insight${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(`${name} is not installed. Either optional dependencies were omitted, or this system has no binary.`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of FORWARDED_SIGNALS) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exitCode = code ?? 1;
});
