// The files that a release writes and its users keep.
// To record them: node test/compatibility/written.js BUILT_CHECKOUT > test/compatibility/VERSION-written.json
const fs = require("node:fs");
const path = require("node:path");
const { exportOf, folder, manifestOf, save } = require("../cli/support");
const r = require("../support/resources");
const FILES = require("./files");

const FORMATS = ["text", "json", "sarif", "junit", "markdown"];

/** The environment in which `doctor` finds a map that lacks the nodes' entry. */
function brokenCluster() {
  const live = manifestOf(r.dataOf({ mapRoles: [r.ADMIN("ops")] }), { uid: "uid-1" });
  const print = (name, answer) => `exec /bin/cat '${folder}/${save(`${name}.out`, answer)}'`;
  const groups = print("apis", { kind: "APIGroupList", groups: [] });
  save("bin/pulumi", `#!/bin/sh\n${print("state", FILES["export.json"])}`, 0o755);
  save("bin/kubectl", `#!/bin/sh\n[ "$3" = /apis ] && ${groups}\n${print("map", live)}`, 0o755);
  return { PATH: path.join(folder, "bin") };
}

async function writtenBy(checkout) {
  const { gate } = require(path.join(checkout, "test/cli/support"));
  const { afterRemediation } = require(path.join(checkout, "test/support/remediation"));
  const written = (args, env) => {
    gate([...args, "written"], { cwd: folder, env });
    const text = fs.readFileSync(path.join(folder, "written"), "utf8");
    fs.rmSync(path.join(folder, "written"));
    return text;
  };
  const input = save("export.json", FILES["export.json"]);
  const reports = ["check", "audit"].flatMap((command) =>
    FORMATS.map((format) => [
      `${command} ${format}`,
      written([command, input, "--format", format, "--output"]),
    ]),
  );
  return {
    reports: Object.fromEntries(reports),
    repair: written(["doctor", "--repair"], brokenCluster()),
    remediatedState: exportOf((await afterRemediation()).before),
  };
}

if (require.main === module)
  writtenBy(path.resolve(process.argv[2])).then((files) => console.log(JSON.stringify(files, null, 2)));

module.exports = { brokenCluster };
