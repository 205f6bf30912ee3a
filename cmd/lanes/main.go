// Lanes compiles marked Go functions to vector assembly. Run "lanes help" for its commands.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen"
	"github.com/lanes/lanes/internal/isa" // not asm, whose generated files may be the broken ones
)

const module = "github.com/lanes/lanes"

// The exit statuses.
const (
	succeeded = iota
	failed
	misused
)

func main() {
	// Each pass copies its function and drops the old one, so the heap is small and mostly garbage.
	debug.SetGCPercent(400)
	// That of a huge function is not small, and five times as much may not fit.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(1536 << 20)
	}
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	exit := func(status int, w io.Writer, text string) int {
		if _, err := io.WriteString(w, text); err != nil {
			return failed
		}
		return status
	}
	if len(args) == 0 {
		return exit(misused, stderr, overview)
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		if len(args) == 1 {
			return exit(succeeded, stdout, overview)
		}
		args = []string{args[1], "-h"}
	}
	command := args[0]
	usage, known := usages[command]
	if !known {
		return exit(misused, stderr, fmt.Sprintf("lanes: unknown command %q\n\n%s", command, overview))
	}
	flags := flag.NewFlagSet(command, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	var check, asJSON bool
	var profile string
	var options gen.Options
	switch command {
	case "gen":
		flags.BoolVar(&check, "check", false, "")
		flags.BoolFunc("standalone", "", func(text string) error {
			on, err := strconv.ParseBool(text)
			options.Standalone = &on
			return err
		})
	case "explain":
		flags.BoolVar(&asJSON, "json", false, "")
	case "scan":
		flags.StringVar(&profile, "pgo", "", "")
	}
	err := flags.Parse(args[1:])
	for _, arg := range flags.Args() {
		if err == nil && (strings.HasPrefix(arg, "-") || command == "info" || command == "version") {
			err = fmt.Errorf("unexpected argument %q", arg)
		}
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		return exit(succeeded, stdout, usage)
	case err != nil:
		return exit(misused, stderr, fmt.Sprintf("lanes %s: %v\n\n%s", command, err, usage))
	case check:
		err = options.Check(".", flags.Args()...)
	case command == "gen":
		options.Notices = stderr
		err = options.Generate(".", flags.Args()...)
	case asJSON:
		err = gen.ExplainJSON(stdout, ".", flags.Args()...)
	case command == "explain":
		err = gen.Explain(stdout, ".", flags.Args()...)
	case profile != "":
		err = gen.ScanProfile(stdout, ".", profile, flags.Args()...)
	case command == "scan":
		err = gen.Scan(stdout, ".", flags.Args()...)
	case command == "version":
		return exit(succeeded, stdout, fmt.Sprintf("lanes %s %s\n", version(), runtime.Version()))
	case isa.EnvErr() != nil:
		return exit(failed, stdout, info()) // package isa has printed the cause
	default:
		return exit(succeeded, stdout, info())
	}
	if err != nil {
		return exit(failed, stderr, err.Error()+"\n")
	}
	return succeeded
}

func info() string {
	var bundles []string
	for _, bundle := range isa.AvailableBundles() {
		bundles = append(bundles, bundle.Name)
	}
	return fmt.Sprintf("platform:  %s/%s\navailable: %s\nbundles:   %s\nactive:    %s\nfeatures:  %s\n",
		runtime.GOOS, runtime.GOARCH, strings.Trim(fmt.Sprint(isa.Available()), "[]"), strings.Join(bundles, " "),
		isa.Active(), strings.Join(isa.ActiveFeatures().Names(), " "))
}

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(build.Deps, &build.Main) {
			if m.Path == module && m.Replace == nil && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
