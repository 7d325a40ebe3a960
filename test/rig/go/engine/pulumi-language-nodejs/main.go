// Command pulumi-language-nodejs stands in for Pulumi's Node language host, which the
// CLI's Go module does not hold. It runs JavaScript programs and policy packs.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

// The SDK exits with this code when it has already shown the user its error.
const errorAlreadyLogged = 32

type host struct {
	rpc.UnimplementedLanguageRuntimeServer
	engineAddress string
}

func main() {
	server := &host{engineAddress: os.Args[len(os.Args)-1]}
	handle, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Init: func(s *grpc.Server) error {
		rpc.RegisterLanguageRuntimeServer(s, server)
		return nil
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(handle.Port)
	if err := <-handle.Done; err != nil {
		log.Fatal(err)
	}
}

func (*host) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "3.277.0"}, nil
}

// GetRequiredPackages names none, so that the engine downloads none.
func (*host) GetRequiredPackages(context.Context, *rpc.GetRequiredPackagesRequest) (*rpc.GetRequiredPackagesResponse, error) {
	return &rpc.GetRequiredPackagesResponse{}, nil
}

func (h *host) Run(ctx context.Context, req *rpc.RunRequest) (*rpc.RunResponse, error) {
	cmd, err := sdkCommand(ctx, req.Info.ProgramDirectory, "run",
		"--monitor", req.MonitorAddress, "--engine", h.engineAddress,
		"--organization", req.Organization, "--project", req.Project, "--stack", req.Stack,
		"--root-directory", req.Info.RootDirectory, "--pwd", req.Pwd,
		"--parallel", strconv.Itoa(int(req.Parallel)), "--dry-run="+strconv.FormatBool(req.DryRun),
		req.Info.EntryPoint)
	if err != nil {
		return nil, err
	}
	cmd.Env = append(os.Environ(), configVariables(req.Config, req.ConfigSecretKeys)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		if cmd.ProcessState.ExitCode() == errorAlreadyLogged {
			return &rpc.RunResponse{Bail: true}, nil
		}
		return &rpc.RunResponse{Error: "the program failed: " + err.Error()}, nil
	}
	return &rpc.RunResponse{}, nil
}

// RunPlugin starts a policy pack behind the engine's own proxy, which holds the start back
// until the stack is known: a pack learns of it through its environment.
func (*host) RunPlugin(req *rpc.RunPluginRequest, server rpc.LanguageRuntime_RunPluginServer) error {
	ctx := server.Context()
	closer, stdout, stderr, err := rpcutil.MakeRunPluginStreams(server, false)
	if err != nil {
		return err
	}
	defer closer.Close()

	dir := req.Info.ProgramDirectory
	cmd, err := sdkCommand(ctx, dir, "run-policy-pack", append(req.Args, dir)...)
	if err != nil {
		return err
	}
	proxy, packStdout, err := sdk.NewPolicyProxy(ctx, stdout)
	if err != nil {
		return err
	}
	stack, err := proxy.AwaitConfiguration(ctx)
	if err != nil {
		return err
	}
	cmd.Env = append(os.Environ(), req.Env...)
	if stack != nil {
		cmd.Env = append(cmd.Env, configVariables(stack.Config, stack.ConfigSecretKeys)...)
		cmd.Env = append(cmd.Env,
			"PULUMI_NODEJS_ORGANIZATION="+stack.Organization, "PULUMI_NODEJS_PROJECT="+stack.Project,
			"PULUMI_NODEJS_STACK="+stack.Stack, "PULUMI_NODEJS_DRY_RUN="+strconv.FormatBool(stack.DryRun))
	}
	cmd.Stdout, cmd.Stderr = packStdout, stderr
	if err := cmd.Start(); err != nil {
		proxy.Abort(err)
		return err
	}
	err = proxy.Attach(ctx, cmd)
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		return server.Send(&rpc.RunPluginResponse{Output: &rpc.RunPluginResponse_Exitcode{Exitcode: int32(exit.ExitCode())}})
	}
	return err
}

func (*host) InstallDependencies(req *rpc.InstallDependenciesRequest, server rpc.LanguageRuntime_InstallDependenciesServer) error {
	closer, stdout, stderr, err := rpcutil.MakeInstallDependenciesStreams(server, false)
	if err != nil {
		return err
	}
	defer closer.Close()

	cmd := exec.CommandContext(server.Context(), "npm", "install", "--loglevel=error")
	if req.Info.GetOptions().GetFields()["production"].GetBoolValue() {
		cmd.Args = append(cmd.Args, "--omit=dev")
	}
	cmd.Dir, cmd.Stdout, cmd.Stderr = req.Info.ProgramDirectory, stdout, stderr
	return cmd.Run()
}

// sdkCommand runs one of the launchers of the @pulumi/pulumi that dir has installed.
func sdkCommand(ctx context.Context, dir, launcher string, args ...string) (*exec.Cmd, error) {
	resolve := exec.CommandContext(ctx, "node", "-p", "require.resolve('@pulumi/pulumi/cmd/"+launcher+"')")
	resolve.Dir = dir
	script, err := resolve.Output()
	if err != nil {
		return nil, fmt.Errorf("@pulumi/pulumi is not installed in %s: %w", dir, err)
	}
	cmd := exec.CommandContext(ctx, "node", append([]string{strings.TrimSpace(string(script))}, args...)...)
	cmd.Dir = dir
	return cmd, nil
}

func configVariables(config map[string]string, secretKeys []string) []string {
	// The SDK cannot read the null that a nil map or slice would become.
	if config == nil {
		config = map[string]string{}
	}
	values, _ := json.Marshal(config)
	keys, _ := json.Marshal(append([]string{}, secretKeys...))
	return []string{"PULUMI_CONFIG=" + string(values), "PULUMI_CONFIG_SECRET_KEYS=" + string(keys)}
}
