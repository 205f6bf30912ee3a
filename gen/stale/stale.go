// Package stale is what generated tests call. It is not for hand-written code.
//
// Nothing here is removed or changes meaning, so files from an earlier release keep working.
package stale

import (
	"fmt"
	"os"
	"strings"

	"github.com/lanes/lanes/gen/internal/source/digest"
)

// Twin records the source that one twin was compiled from.
type Twin struct {
	Name   string
	Digest string
	From   string // the names of the declarations, separated by spaces
}

// Check reports the twins whose source, in the current directory, has changed.
// A test binary that runs away from its source has nothing to compare, and gets nil.
func Check(twins ...Twin) error {
	// Package asm reads this before go test watches the environment, so a change would not void a cached result.
	os.Getenv("LANES_ISA")
	source, err := digest.Read(".")
	if err != nil || source.Empty() {
		return err
	}
	var changed []string
	for _, twin := range twins {
		if source.Sum(strings.Fields(twin.From)) != twin.Digest {
			changed = append(changed, twin.Name)
		}
	}
	if len(changed) > 0 {
		return fmt.Errorf("the source of %s has changed since it was compiled: run go generate", strings.Join(changed, ", "))
	}
	return nil
}
