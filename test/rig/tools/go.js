// Builds the Go modules in ../go.
const fs = require("node:fs");
const path = require("node:path");
const { atMost } = require("../../../dist/policies/evidence/process/limits");
const { findOnPath, runOrThrow } = require("../processes");
const { cached } = require("./cache");

const BUILD_TIMEOUT_MS = 45 * 60_000;
// The compiler spends a fifth of its time on garbage otherwise. The binaries are the same.
const LESS_COLLECTING = { GOGC: "400", GOMEMLIMIT: "2GiB" };

// Builds take turns: one fills every core, and the next reuses the packages that they share.
const inTurn = atMost(1);

// A module that is not listed builds its root package into a binary of the module's name.
const MODULES = {
  engine: {
    label: "Pulumi CLI 3.277 (a Go build of several minutes)",
    binary: "pulumi",
    packages: ["github.com/pulumi/pulumi/pkg/v3/cmd/pulumi", "./pulumi-language-nodejs"],
    linkerFlags: ["-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v3.277.0"],
  },
  provider: { label: "Kubernetes provider 4.25 (a Go build of several minutes)" },
};

function sourcesOf(dir) {
  return fs
    .readdirSync(dir, { recursive: true })
    .filter((file) => /\.(go|mod|sum)$/.test(file))
    .sort()
    .flatMap((file) => [file, fs.readFileSync(path.join(dir, file), "utf8")]);
}

/** The path of the binary that the module `../go/<name>` builds. */
async function buildGoTool(name) {
  const { label, binary = name, packages = ["."], linkerFlags = [] } = MODULES[name] ?? {};
  const source = path.join(__dirname, "../go", name);
  // Debug information costs minutes and gigabytes, and nothing here reads it.
  const flags = ["-trimpath", "-gcflags=all=-dwarf=false", "-ldflags", ["-s -w", ...linkerFlags].join(" ")];
  const inputs = [...flags, ...packages, ...sourcesOf(source)];
  const folder = await cached({ name, label, inputs }, async (dir) => {
    if (!findOnPath("go")) throw new Error(`Building ${source} needs Go on PATH: see https://go.dev/dl.`);
    const output = packages.length > 1 ? dir : path.join(dir, binary);
    await inTurn(() =>
      runOrThrow("go", ["build", "-buildvcs=false", ...flags, "-o", output, ...packages], {
        cwd: source,
        env: { ...LESS_COLLECTING, ...process.env },
        timeoutMs: BUILD_TIMEOUT_MS,
      }),
    );
  });
  return path.join(folder, binary);
}

module.exports = { buildGoTool };
