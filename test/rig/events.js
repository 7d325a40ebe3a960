// Reads what a run did from the engine's event log.
const fs = require("node:fs");

const withoutColourTags = (text) => text.replace(/<\{%.*?%\}>/g, "");

function readEventLog(file) {
  const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  const events = lines.map((line) => JSON.parse(line));
  const eventsOf = (kind) => events.flatMap((event) => event[kind] ?? []);
  return {
    violations: eventsOf("policyEvent").map((event) => ({
      policy: event.policyName,
      level: event.enforcementLevel === "warning" ? "advisory" : event.enforcementLevel,
      message: withoutColourTags(event.message).trimEnd(),
      urn: event.resourceUrn,
    })),
    steps: eventsOf("resourcePreEvent").map(({ metadata: { op, type, urn } }) => ({ op, type, urn })),
  };
}

module.exports = { readEventLog };
