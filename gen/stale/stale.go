// Package stale is what generated tests call. It is not for hand-written code.
//
// Nothing here is removed or changes meaning, so files from an earlier release keep working.
// Standalone tests hold a copy of check, so that keeps to the rules of gen/internal/twin/bundle.
package stale

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/source/digest"
)

// Twin records the source in one package that a twin was compiled from.
type Twin struct {
	Name   string
	Digest string
	From   string // the names of the declarations, separated by spaces
	// Package is where they are: a folder of the same module, as "." or "../helper", or else an import path.
	// If it is empty they are in the current directory, and Digest covers their tokens alone.
	Package string
}

// Check reports the twins whose source, in the current directory or in other packages, has changed.
// A test binary that runs away from its source has nothing to compare, and gets nil.
func Check(twins ...Twin) error {
	tokens, err := digest.Read(".")
	if err != nil {
		return err
	}
	return check(tokens, twins...)
}

// check is Check, given the source of the twins that name no package. A standalone test has none of those.
func check(unnamed source, twins ...Twin) error {
	// Twins read this before go test watches the environment, so a change would not void a cached result.
	os.Getenv("LANES_ISA")
	own, err := digest.ReadPackage(".")
	if err != nil || own.Empty() {
		return err
	}
	sources := map[string]source{"": unnamed, ".": own}
	var changed []string
	for _, twin := range twins {
		if _, read := sources[twin.Package]; !read {
			sources[twin.Package], err = readPackage(twin.Package)
			if err != nil {
				return err
			}
		}
		source := sources[twin.Package]
		if source != nil && source.Sum(strings.Fields(twin.From)) != twin.Digest && !slices.Contains(changed, twin.Name) {
			changed = append(changed, twin.Name)
		}
	}
	if len(changed) > 0 {
		return fmt.Errorf("the source of %s has changed since it was compiled: run go generate", strings.Join(changed, ", "))
	}
	return nil
}
