"""Runs each program in the JSON list on standard input under Pulumi's mocks, and prints what it registers."""
import json
import sys

import pulumi
import pulumi_aws as aws
import pulumi_aws_native as aws_native
import pulumi_eks as eks

registered = []


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        registered.append({"type": args.typ, "name": args.name, "inputs": args.inputs})
        outputs = {"name": args.name, "arn": f"arn:aws:iam::111122223333:role/teams/{args.name}"}
        return args.name, {**outputs, **args.inputs}

    def call(self, args):
        return {}


def optioned(token, name, props, options):
    """Registers a resource that has its options among its inputs. The engine calls transforms, and mocks do not."""
    for transform in options.transforms or []:
        given = pulumi.ResourceOptions(protect=True)
        assert transform(pulumi.ResourceTransformArgs(True, "test:index:Other", "other", props, given)) is None
        result = transform(pulumi.ResourceTransformArgs(True, token, name, props, given))
        assert result.opts.protect
        props, options = result.props, result.opts
    (alias,) = options.aliases or [None]
    shown = {
        "aliasUrn": alias if isinstance(alias, str) else None,
        "aliasName": getattr(alias, "name", None),
        "retainOnDelete": options.retain_on_delete,
        "deleteBeforeReplace": options.delete_before_replace,
        "ignoreChanges": options.ignore_changes or None,
        "import": options.import_,
    }
    pulumi.CustomResource("test:index:Child", name, {**props, **shown})


pulumi.runtime.set_mocks(Mocks(), project="infra", stack="staging")
results = []
for program in json.load(sys.stdin):
    scope = {"pulumi": pulumi, "aws": aws, "aws_native": aws_native, "eks": eks, "optioned": optioned}
    pulumi.runtime.test(lambda: exec(program, scope))()
    results.append(registered[:])
    registered.clear()
json.dump(results, sys.stdout)
