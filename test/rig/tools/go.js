// Builds the Go modules in ../go.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { atMost } = require("../../../dist/policies/evidence/process/limits");
const { temporaryFolder } = require("../cleanup");
const { findOnPath, runOrThrow } = require("../processes");
const { cached } = require("./cache");

const BUILD_TIMEOUT_MS = 45 * 60_000;
// The compiler spends a fifth of its time on garbage otherwise. The binaries are the same.
const LESS_COLLECTING = { GOGC: "400", GOMEMLIMIT: "2GiB" };

// Generated code that a preview hardly runs. It is over half of all that is compiled, and a third quicker without inlining.
const BULK = ["github.com/pulumi/pulumi-kubernetes/sdk/...", "github.com/pb33f/..."];
// Debug information costs minutes and gigabytes, and nothing here reads it.
const COMPILER_FLAGS = [
  "-trimpath",
  "-gcflags=all=-dwarf=false",
  ...BULK.map((pattern) => `-gcflags=${pattern}=-dwarf=false -l`),
];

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
  // The providers' SDKs are 350,000 generated lines, of which the snippets run a few dozen.
  snippets: {
    compilerFlags: ["aws", "eks", "kubernetes"].map(
      (name) => `-gcflags=github.com/pulumi/pulumi-${name}/sdk/...=-dwarf=false -N -l`,
    ),
  },
};

const flagsOf = (name) => [...COMPILER_FLAGS, ...(MODULES[name]?.compilerFlags ?? [])];

const MODULES_FOLDER = path.join(__dirname, "../go");

function go(module, args) {
  const cwd = path.join(MODULES_FOLDER, module);
  if (!findOnPath("go")) throw new Error(`Building ${cwd} needs Go on PATH: see https://go.dev/dl.`);
  return runOrThrow("go", args, {
    cwd,
    env: { ...LESS_COLLECTING, ...process.env },
    timeoutMs: BUILD_TIMEOUT_MS,
  });
}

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
  const flags = [...flagsOf(name), "-ldflags", ["-s -w", ...linkerFlags].join(" ")];
  const inputs = [...flags, ...packages, ...sourcesOf(path.join(MODULES_FOLDER, name))];
  const folder = await cached({ name, label, inputs }, async (dir) => {
    const output = packages.length > 1 ? dir : path.join(dir, binary);
    // Downloads the sources while another build has the cores.
    await go(name, ["list", "-buildvcs=false", "-deps", ...packages]);
    await inTurn(() => go(name, ["build", "-buildvcs=false", ...flags, "-o", output, ...packages]));
  });
  return path.join(folder, binary);
}

/** Runs the module `../go/<name>` as if it had one more file, and gives what it prints. Go keeps what it compiles. */
async function runGoWith(name, source) {
  const folder = temporaryFolder(path.join(os.tmpdir(), "go-"));
  const [file, overlay] = ["added.go", "overlay.json"].map((each) => path.join(folder.dir, each));
  fs.writeFileSync(file, source);
  fs.writeFileSync(overlay, JSON.stringify({ Replace: { "added.go": file } }));
  const args = ["run", "-buildvcs=false", ...flagsOf(name), "-ldflags", "-s -w", "-overlay", overlay, "."];
  return (await go(name, args).finally(() => folder.remove())).stdout;
}

/** With the flags of the builds, so that Go compiles nothing twice. */
async function vetGoModules() {
  for (const name of fs.readdirSync(MODULES_FOLDER)) await go(name, ["vet", ...flagsOf(name), "./..."]);
}

module.exports = { buildGoTool, runGoWith, vetGoModules };
