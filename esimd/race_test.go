//go:build race

package esimd_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/esimd"
)

// A race fails the process that has it, so each case runs in a copy of the test binary.
func TestRaceDetectorSeesAMissingBarrier(t *testing.T) {
	const variable = "ESIMD_TEST_BARRIER"
	barriers := map[string]func(esimd.Item){
		"none":      func(esimd.Item) {},
		"sub-group": func(it esimd.Item) { it.SubGroup().Barrier() },
		"group":     esimd.Item.Barrier,
	}
	if barrier := barriers[os.Getenv(variable)]; barrier != nil {
		collect(t, 64, func(it esimd.Item, l int) int {
			slots := esimd.Local[[64]int](it)
			slots[l] = l
			barrier(it)
			return slots[63-l]
		})
		return
	}
	for name := range barriers {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+name, "GORACE=atexit_sleep_ms=0")
		output, err := child.CombinedOutput()
		if name == "group" {
			assert.NoError(t, err, "%s", output)
		} else {
			assert.Contains(t, string(output), "DATA RACE", name)
		}
	}
}
