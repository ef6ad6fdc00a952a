// A game folder, and `mudhost run` in it.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const CHECKOUT = path.resolve(fileURLToPath(import.meta.url), "../../../..");
/** How long anything may take on a machine that is busy with other work. */
export const PATIENCE_MS = 60_000;

/** No limit that a busy machine or a fast test could reach by accident. */
const CONFIG = `
net = { telnet = "127.0.0.1:0", web = "127.0.0.1:0" }
limits = { commands_per_second = 0, connections_per_address = 0, logins_per_minute = 0, hang_seconds = 30 }
`;

/** @type {Map<string, string>} */
const built = new Map();

/** Builds a package of this checkout, and returns its binary or library. */
function build(name) {
  if (!built.has(name)) {
    // As in the test kit, so that what it has compiled is used again.
    const targets = name === "mudhost" ? [] : ["--lib", "--examples"];
    const args = ["build", "-q", "-p", name, ...targets];
    args.push("--message-format=json-render-diagnostics");
    const options = { cwd: CHECKOUT, stdio: ["ignore", "pipe", "inherit"], maxBuffer: 1 << 26 };
    const messages = `${execFileSync("cargo", args, options)}`
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const last = messages.findLast((message) => message.reason === "compiler-artifact");
    built.set(name, last.executable ?? last.filenames.find((file) => file.endsWith(".so")));
  }
  return built.get(name);
}

/** The bytes of a pack's library. */
export function library(name) {
  return fs.readFileSync(build(name));
}

/** Asks until there is an answer. */
export async function waitFor(what, answer) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(20)) {
    const found = await answer();
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${what}`);
}

export class Game {
  binary = process.env.MUDHOST_TEST_BINARY
    ? path.resolve(CHECKOUT, process.env.MUDHOST_TEST_BINARY)
    : build("mudhost");
  log = "";
  #gateway;
  #environment = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("MUDHOST_")),
  );

  /** An empty folder, with nothing running. `config` adds to `mudhost.toml`. */
  constructor(config = "") {
    // The system's own folder may forbid running libraries from it.
    const scratch = path.join(CHECKOUT, "target/tmp");
    fs.mkdirSync(scratch, { recursive: true });
    this.folder = fs.mkdtempSync(path.join(scratch, "browser-"));
    this.write("mudhost.toml", CONFIG + config);
  }

  /** Replaces a file in one step. */
  write(file, bytes) {
    const [target, unfinished] = [file, "unfinished"].map((it) => path.join(this.folder, it));
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(unfinished, bytes);
    fs.renameSync(unfinished, target);
  }

  /** Adds packs of the checkout: those named, or else all. */
  addStock(...names) {
    const all = fs.readdirSync(path.join(CHECKOUT, "manifests")).map((it) => path.parse(it).name);
    for (const name of names.length > 0 ? names : all) {
      const parts = [`manifests/${name}.toml`, `packs/${name}/data`, `packs/${name}/assets`];
      for (const part of parts.filter((it) => fs.existsSync(path.join(CHECKOUT, it)))) {
        fs.cpSync(path.join(CHECKOUT, part), path.join(this.folder, part), { recursive: true });
      }
      if (fs.existsSync(path.join(CHECKOUT, "packs", name, "Cargo.toml"))) {
        this.write(`packs/lib${name.replaceAll("-", "_")}.so`, library(name));
      }
    }
  }

  async start() {
    this.#gateway = spawn(this.binary, ["run"], { cwd: this.folder, env: this.#environment });
    for (const stream of [this.#gateway.stdout, this.#gateway.stderr]) {
      stream.on("data", (text) => (this.log += text));
    }
    const status = await waitFor("the game to open", () => {
      if (this.#gateway.exitCode !== null) throw new Error(`the game has ended:\n${this.log}`);
      return this.status();
    });
    this.port = Number(status.web.split(":").pop());
    this.telnetPort = Number(status.telnet.split(":").pop());
    this.url = `http://${status.web}/`;
  }

  /** Runs `mudhost` in the folder. */
  run(args, input = "") {
    const options = { cwd: this.folder, env: this.#environment, input, encoding: "utf8" };
    return spawnSync(this.binary, args, options);
  }

  status() {
    const { status, stdout } = this.run(["status", "--json"]);
    return status === 0 ? JSON.parse(stdout) : undefined;
  }

  async stop() {
    if (this.#gateway?.kill()) await once(this.#gateway, "exit");
    this.#gateway = undefined;
  }

  async remove() {
    await this.stop();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
