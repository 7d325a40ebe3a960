const assert = require("node:assert/strict");
const declaration = require("../../../dist/policies/model/aws-auth/declaration");
const { isAbsorbed, managersOf, writesAs } = require("../../../dist/policies/model/aws-auth/field-managers");
const r = require("../../support/resources");
const { first, table } = require("../support");

const { MANAGER, UNKNOWN } = r;
const ROLES = { mapRoles: "[]" };
const read = (options) => declaration.readDeclaration(first(r.awsAuth(ROLES, options)), {});

describe("which resource is aws-auth", () => {
  const unnamed = (data, id) => r.awsAuth(data, { metadata: { name: UNKNOWN }, id });
  const system = r.provider({ namespace: "kube-system" });
  const nowhere = (provider) => r.awsAuth(ROLES, { metadata: { namespace: undefined }, provider });
  table(
    (resources) => declaration.namesAwsAuth(first(resources)),
    [
      ["a Secret of that name is not", { ...r.awsAuth(ROLES), type: "kubernetes:core/v1:Secret" }, false],
      ["a ConfigMap that is only read is not", r.awsAuth(ROLES, { external: true }), false],
      ["one in its provider's namespace, kube-system, is", [nowhere(system), system], true],
      ["one with no namespace and no provider is not", nowhere(), false],
      ["one of unknown name that holds mapRoles is", unnamed(ROLES, ""), true],
      ["one of unknown name that is deployed as aws-auth is", unnamed({}, "kube-system/aws-auth"), true],
      ["one of unknown name with other data is not", unnamed({ a: "b" }, "kube-system/coredns"), false],
    ],
  );
});

describe("which Helm Release holds aws-auth", () => {
  const listing = (name) => ({ resourceNames: { "ConfigMap/v1": [name] } });
  const release = (inputs, options) => r.resource("kubernetes:helm.sh/v3:Release", "auth", inputs, options);
  const qualified = listing("kube-system/aws-auth");
  const inSystem = { outputs: { namespace: "kube-system" } };
  table(
    (resource) => declaration.releaseHoldsAwsAuth(first(resource)),
    [
      ["one that lists it with its namespace does", release(qualified), true],
      [
        "one that is deployed to kube-system and lists its name does",
        release(listing("aws-auth"), inSystem),
        true,
      ],
      [
        "one that lists a namesake elsewhere does not",
        release({ ...listing("aws-auth"), namespace: "a" }),
        false,
      ],
      ["one that is only read does not", release(qualified, { external: true }), false],
      ["a resource of another type does not", r.resource("acme:index:Chart", "auth", qualified), false],
    ],
  );
});

describe("a declaration of aws-auth", () => {
  it("is immutable only if it says so", () => {
    const answers = [true, false, undefined].map((immutable) =>
      declaration.isImmutable(read({ inputs: { immutable } })),
    );
    assert.deepEqual(answers, [true, false, false]);
  });

  const [OLD, APPLIES, UPDATES] = ["pulumi-resource-kubernetes", true, false];
  const stored = { outputs: { __fieldManager: MANAGER } };
  const fixed = { ...stored, metadata: { annotations: { "pulumi.com/patchFieldManager": "platform" } } };
  table(
    ([options, name, isApply]) => writesAs(read(options), { name, isApply }),
    [
      ["writes as the manager that its annotation names", [fixed, "platform", APPLIES], true],
      ["writes as the manager that its state holds", [stored, MANAGER, APPLIES], true],
      ["does not write as another resource's manager", [stored, "pulumi-kubernetes-ffff", APPLIES], false],
      ["may have written as the client-side provider", [stored, OLD, UPDATES], true],
      ["may write as any of Pulumi's managers if its state names none", [{}, MANAGER, APPLIES], true],
      ["does not write as EKS", [{}, "vpcLambda", UPDATES], false],
    ],
  );
});

describe("the managers of aws-auth's keys", () => {
  it("are those whose fields hold the key", () => {
    const owning = (key, manager, operation) => ({
      manager,
      operation,
      fieldsV1: { "f:data": { [key]: {} } },
    });
    const managedFields = [
      owning("f:mapRoles", "vpcLambda", "Update"),
      owning("f:mapUsers", "eksctl", "Update"),
      owning("f:mapRoles", undefined, "Apply"),
    ];
    assert.deepEqual(managersOf({ managedFields }, "mapRoles"), [
      { name: "vpcLambda", isApply: false },
      { name: "", isApply: true },
    ]);
  });

  table(
    ([name, isApply]) => isAbsorbed({ name, isApply }),
    [
      ["yield to the provider if they are kubectl", ["kubectl-edit", true], true],
      ["yield to the provider if they predate server-side apply", ["before-first-apply", false], true],
      ["yield to the provider if they are its client-side self", ["pulumi-kubernetes", false], true],
      ["do not yield if they are another resource's apply", [MANAGER, true], false],
      ["do not yield if they are another tool", ["not-pulumi-kubernetes", false], false],
    ],
  );
});
