// Command provider serves the real Kubernetes provider. Upstream's own main embeds
// generated files that its Go module lacks; only imports need them.
package main

import "github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"

func main() {
	provider.Serve("kubernetes", "4.25.0", []byte("{}"), []byte("{}"))
}
