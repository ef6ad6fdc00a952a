// The system's Firefox, over WebDriver BiDi. Playwright's usual protocol needs a patched build.

import { once } from "node:events";
import net from "node:net";

import { firefox } from "playwright-core";

/** All but loopback goes to a proxy of ours that hangs up, and no name is looked up. */
export async function launchFirefox(executablePath) {
  const sink = net.createServer((socket) => socket.destroy()).unref();
  await once(sink.listen(0, "127.0.0.1"), "listening");
  const firefoxUserPrefs = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": sink.address().port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": sink.address().port,
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    // Or each socket that a test cuts would slow the next.
    "network.websocket.delay-failed-reconnects": false,
    // Each test has a profile of its own, and need not have a process too.
    "fission.autostart": false,
    "dom.ipc.processCount": 1,
    "dom.ipc.keepProcessesAlive.web": 1,
  };
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs });
}
