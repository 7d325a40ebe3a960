// Runs programs under Pulumi's mocks, and prints what each registers. A test adds the programs in a file of its own.
package main

import (
	"context"
	"encoding/json"
	"log"
	"maps"
	"os"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	// What the programs import, so that go.mod pins it.
	_ "github.com/pulumi/pulumi-eks/sdk/v4/go/eks"
)

var programs []pulumi.RunFunc

type registration struct {
	Name   string         `json:"name"`
	Inputs map[string]any `json:"inputs"`
}

type mocks struct {
	lock       sync.Mutex
	registered []registration
}

func (m *mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.registered = append(m.registered, registration{args.Name, args.Inputs.Mappable()})
	outputs := resource.NewPropertyMapFromMap(map[string]any{
		"name": args.Name,
		"arn":  "arn:aws:iam::111122223333:role/teams/" + args.Name,
	})
	maps.Copy(outputs, args.Inputs)
	return args.Name, outputs, nil
}

func (*mocks) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) { return nil, nil }

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func register(ctx *pulumi.Context, token, name string, props pulumi.Map) error {
	return ctx.RegisterResource(token, name, props, &pulumi.CustomResourceState{})
}

// Registers a resource that has its options among its inputs.
func withOptions(ctx *pulumi.Context, token, name string, props pulumi.Map, options pulumi.ResourceOptions) error {
	for _, alias := range options.Aliases {
		props["aliasName"], props["aliasUrn"] = alias.Name, alias.URN
	}
	if options.RetainOnDelete {
		props["retainOnDelete"] = pulumi.Bool(true)
	}
	if options.DeleteBeforeReplace {
		props["deleteBeforeReplace"] = pulumi.Bool(true)
	}
	if options.IgnoreChanges != nil {
		props["ignoreChanges"] = pulumi.ToStringArray(options.IgnoreChanges)
	}
	props["import"] = options.Import
	return register(ctx, token, name, props)
}

// The engine calls transforms, and mocks stand in for the engine.
func optioned(ctx *pulumi.Context, token, name string, props pulumi.Map, given ...pulumi.ResourceOption) error {
	options, err := pulumi.NewResourceOptions(given...)
	if err != nil {
		return err
	}
	for _, transform := range options.Transforms {
		if transform(context.Background(), &pulumi.ResourceTransformArgs{Type: "test:index:Other", Name: "other"}) != nil {
			log.Fatal("the transform edits another resource")
		}
		result := transform(context.Background(), &pulumi.ResourceTransformArgs{
			Type: token, Name: name, Props: props, Opts: pulumi.ResourceOptions{Protect: true},
		})
		if !result.Opts.Protect {
			log.Fatal("the transform drops an option")
		}
		props, options = result.Props, &result.Opts
	}
	return withOptions(ctx, "test:index:Child", name, props, *options)
}

func main() {
	results := [][]registration{}
	for i, program := range programs {
		monitor := &mocks{}
		if err := pulumi.RunErr(program, pulumi.WithMocks("infra", "staging", monitor)); err != nil {
			log.Fatalf("program %d: %v", i, err)
		}
		results = append(results, monitor.registered)
	}
	must(json.NewEncoder(os.Stdout).Encode(results))
}
