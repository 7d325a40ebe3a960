// A stand-in for Pulumi's engine, with the methods of ../real-engine.js. The program, the SDKs, the pack and
// the gate are real, but share this process, so that an edit takes a fraction of a second.
const { within } = require("./commands");
const { digestOf, runGate, startPack } = require("./guard");
const { Run } = require("./run");
const { isOldEngine } = require("./steps");

const resultOf = ({ errors, violations, isBlocked }) => ({
  code: errors.length > 0 || isBlocked ? 1 : 0,
  violations,
  output: errors.map((message) => `error: ${message}`).join("\n"),
});

class StandInEngine {
  deployment;
  #stack;

  constructor(stack) {
    this.#stack = stack;
  }

  /** A pack changes no step of a preview, so the gate is given the same one. */
  async preview(program) {
    const run = await this.#run(program, { isPreview: true, pack: startPack() });
    const preview = { status: run.errors.length > 0 ? 1 : 0, stdout: digestOf(run) };
    const gate = await within(this.#stack, { pulumi: { stack: this.#exported(), preview } }, runGate);
    return { pack: resultOf(run), gate };
  }

  async up(program, { pack } = {}) {
    const run = await this.#run(program, { isPreview: false, pack: pack && startPack() });
    this.deployment = run.deployment;
    return resultOf(run);
  }

  #exported() {
    return { stdout: JSON.stringify({ version: 3, deployment: this.deployment }) };
  }

  #run(program, options) {
    const variables = {
      PULUMI_NODEJS_ORGANIZATION: "organization",
      PULUMI_NODEJS_PROJECT: this.#stack.project,
      PULUMI_NODEJS_STACK: this.#stack.name,
      PULUMI_NODEJS_DRY_RUN: String(options.isPreview),
      PULUMI_DRY_RUN: isOldEngine(this.deployment) ? String(options.isPreview) : undefined,
    };
    return within(this.#stack, { variables, pulumi: { stack: options.pack && this.#exported() } }, () =>
      new Run(this.#stack, this.deployment, options).execute(program),
    );
  }
}

module.exports = { StandInEngine };
