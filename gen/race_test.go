package gen_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
)

const racy = `package main

import (
	"context"
	"fmt"
	"os"

	"github.com/lanes/lanes/esimd"
)

//lanes:compile Reverse
func reverse(it esimd.Item, x []int32, wait bool) {
	tile := esimd.Local[[4]int32](it)
	tile[it.LocalID().X] = x[it.GlobalID().X]
	if wait {
		it.Barrier()
	}
	x[it.GlobalID().X] = tile[3-it.LocalID().X]
}

func main() {
	x := []int32{1, 2, 3, 4, 5, 6, 7, 8}
	err := Reverse(context.Background(), esimd.Default(), esimd.Over(8).Tile(4), x, os.Args[1] == "barrier")
	fmt.Println(x, err)
}
`

func TestLauncherReportsAMissingBarrier(t *testing.T) {
	m := newCgoModule(t)
	m.write("main.go", racy)
	m.generate()
	m.run("build", "-race", "-ldflags=-w", "-o", "program.exe", ".")

	out, err := exec.CommandContext(t.Context(), m.path("program.exe"), "barrier").CombinedOutput()
	assert.NoError(t, err)
	assert.Equal(t, "[4 3 2 1 8 7 6 5] <nil>\n", string(out))

	out, err = exec.CommandContext(t.Context(), m.path("program.exe"), "none").CombinedOutput()
	assert.Error(t, err)
	assert.Regexp(t, `(?s)DATA RACE.*main\.reverse.*main\.go:18`, string(out))
}
