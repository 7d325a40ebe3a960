// A thread that answers each path with the state in that file, one at a time.
import { on } from "node:events";
import { parentPort, type MessagePort } from "node:worker_threads";
import { readState } from "./saved-state";

async function serve(port: MessagePort): Promise<void> {
  for await (const [path] of on(port, "message")) port.postMessage(await readState(String(path)));
}

if (parentPort) void serve(parentPort);
