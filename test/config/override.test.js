const assert = require("node:assert/strict");
const { overrideReason } = require("../../dist/policies/config/override");

describe("the reason for an override", () => {
  it("is absent where a pipeline passes an input that is off or empty", () => {
    const values = [undefined, "", " ", "false", "False", "0", "no", "OFF", "null", "None", '""', "'false'"];
    assert.deepEqual(values.filter(overrideReason), []);
  });

  it("is absent where a variable was not filled in", () => {
    const values = ["$(REASON)", "$REASON", "${REASON}", "${{ inputs.reason }}", "%REASON%", "$env:REASON"];
    const templates = ["$[[ inputs.reason ]]", "{{ .Values.reason }}", "<< pipeline.parameters.reason >>"];
    assert.deepEqual([...values, ...templates].filter(overrideReason), []);
  });

  it("is any other text", () => {
    const values = ["INC-7", "no nodes left", "false alarm", "true", "1", "saves $5", "故障"];
    assert.deepEqual(values.map(overrideReason), values);
  });
});
