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
const PACK_FOLDERS = ["data", "assets", "locales", "scripts"];
const baseConfig = (hangSeconds) => `
net = { telnet = "127.0.0.1:0", web = "127.0.0.1:0" }
limits = { commands_per_second = 0, connections_per_address = 0, logins_per_minute = 0, hang_seconds = ${hangSeconds} }
`;

/** @type {Map<string, string>} By the name of a target. */
const built = new Map();

/** Builds a package of this checkout, and returns its binary or library, or an example's. */
function build(name, example) {
  const wanted = example ?? name.replaceAll("-", "_");
  if (!built.has(wanted)) {
    // As in the test kit, so that what it has compiled is used again.
    const targets = name === "mudhost" ? [] : ["--lib", "--examples"];
    const args = ["build", "-q", "-p", name, ...targets];
    args.push("--message-format=json-render-diagnostics");
    const options = { cwd: CHECKOUT, stdio: ["ignore", "pipe", "inherit"], maxBuffer: 1 << 26 };
    const messages = `${execFileSync("cargo", args, options)}`
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    for (const { target, executable, filenames } of messages) {
      const file = executable ?? filenames?.find((it) => it.endsWith(".so"));
      if (file) built.set(target.name, file);
    }
  }
  return built.get(wanted);
}

/** The bytes of a pack's library, or of one of its examples. */
export function library(name, example) {
  return fs.readFileSync(build(name, example));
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
  constructor(config = "", hangSeconds = 30) {
    // The system's own folder may forbid running libraries from it.
    const scratch = path.join(CHECKOUT, "target/tmp");
    fs.mkdirSync(scratch, { recursive: true });
    this.folder = fs.mkdtempSync(path.join(scratch, "browser-"));
    this.write("mudhost.toml", baseConfig(hangSeconds) + config);
  }

  /** Replaces a file in one step. */
  write(file, bytes) {
    const [target, unfinished] = [file, "unfinished"].map((it) => path.join(this.folder, it));
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(unfinished, bytes);
    fs.renameSync(unfinished, target);
  }

  /** Adds packs of the checkout: those named, which are turned on, or else all. */
  addStock(...names) {
    const all = fs.readdirSync(path.join(CHECKOUT, "manifests")).map((it) => path.parse(it).name);
    for (const name of names.length > 0 ? names : all) {
      const parts = [`manifests/${name}.toml`, ...PACK_FOLDERS.map((it) => `packs/${name}/${it}`)];
      for (const part of parts.filter((it) => fs.existsSync(path.join(CHECKOUT, it)))) {
        fs.cpSync(path.join(CHECKOUT, part), path.join(this.folder, part), { recursive: true });
      }
      if (names.length > 0) {
        const manifest = fs.readFileSync(path.join(CHECKOUT, parts[0]), "utf8");
        this.write(parts[0], manifest.replace(/^disabled = true\n/m, ""));
      }
      if (fs.existsSync(path.join(CHECKOUT, "packs", name, "Cargo.toml"))) {
        this.write(`packs/lib${name.replaceAll("-", "_")}.so`, library(name));
      }
    }
  }

  /** Adds a port for HTTPS, with a certificate that nobody has signed. */
  addTls() {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2
      -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.crt`;
    execFileSync("openssl", request.split(/\s+/), { cwd: this.folder, stdio: "pipe" });
    const config = '\ntls = { web = "127.0.0.1:0", certificate = "tls.crt", key = "tls.key" }\n';
    fs.appendFileSync(path.join(this.folder, "mudhost.toml"), config);
  }

  /** The web port is any free one, unless it is given. */
  async start(port = 0) {
    const env = { ...this.#environment, MUDHOST_NET__WEB: `127.0.0.1:${port}` };
    this.#gateway = spawn(this.binary, ["run"], { cwd: this.folder, env });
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
    this.secureUrl = status.tls_web && `https://${status.tls_web}/`;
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

  async stop(signal = "SIGTERM") {
    if (this.#gateway?.kill(signal)) await once(this.#gateway, "exit");
    this.#gateway = undefined;
  }

  async remove() {
    await this.stop();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
