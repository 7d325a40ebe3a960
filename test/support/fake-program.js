const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

/** For each test, a folder that is all of PATH and TMPDIR, and a way to put a shell script there. */
function useFakePrograms() {
  const saved = { PATH: process.env.PATH, TMPDIR: process.env.TMPDIR };
  const fakes = {
    /** The script may use ordinary tools. Each call's arguments are recorded. */
    install(name, script) {
      const record = `printf '%s\\0' "$@" >> "${fakes.dir}/calls"; printf '\\1' >> "${fakes.dir}/calls"`;
      fs.writeFileSync(path.join(fakes.dir, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${record}\n${script}\n`, {
        mode: 0o755,
      });
    },
    calls() {
      const file = path.join(fakes.dir, "calls");
      const calls = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\x01").slice(0, -1) : [];
      return calls.map((call) => call.split("\0").slice(0, -1));
    },
    /** Gives a command that prints the text. */
    printing(text) {
      const file = path.join(fakes.dir, `output-${fs.readdirSync(fakes.dir).length}`);
      fs.writeFileSync(file, text);
      return `cat "${file}"`;
    },
  };
  beforeEach(() => {
    fakes.dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "fake-programs-")));
    fakes.temporary = path.join(fakes.dir, "tmp");
    fs.mkdirSync(fakes.temporary);
    Object.assign(process.env, { PATH: fakes.dir, TMPDIR: fakes.temporary });
  });
  afterEach(() => {
    for (const [name, value] of Object.entries(saved)) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
    fs.rmSync(fakes.dir, { recursive: true });
  });
  return fakes;
}

module.exports = { useFakePrograms };
