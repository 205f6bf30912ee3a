// Package replay is the inside of the programs that irtest builds: it calls assembled functions
// and compares what they do with a record of what the interpreter did.
package replay

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// Func is the calls to make of one function.
type Func struct {
	Name      string
	Calls     []Call
	MustYield bool
}

// Call is one set of arguments, and what must come of it.
type Call struct {
	Args   []Word
	Memory []Block
	Want   Outcome
}

// Word is a number, or an offset into a block.
type Word struct {
	Bits      uint64
	IsPointer bool
	Block     int
}

// Block is memory that lies between guard pages.
type Block struct {
	Bytes    []byte
	Pointers map[int]Word // by offset
}

// Outcome is what a call did.
type Outcome struct {
	// Memory holds each block, with zeros for pointers, and last the results, 8 bytes for each.
	Memory [][]byte
	NaNs   []NaN
	Panic  []int // site, a and b
}

// NaN is a place in an outcome's memory where any NaN will do.
type NaN struct{ Block, Offset, Size int }

func (n NaN) in(memory [][]byte) []byte { return memory[n.Block][n.Offset:][:n.Size] }

func isNaN(lane []byte) bool {
	if len(lane) == 4 {
		return math.IsNaN(float64(math.Float32frombits(order.Uint32(lane))))
	}
	return math.IsNaN(math.Float64frombits(order.Uint64(lane)))
}

// Diff describes the first way in which got differs from o, or returns "". It changes the NaNs of got.
func (o Outcome) Diff(got Outcome) string {
	if !slices.Equal(got.Panic, o.Panic) {
		return fmt.Sprintf("panic is %v, want %v", got.Panic, o.Panic)
	}
	for _, n := range o.NaNs {
		if isNaN(n.in(got.Memory)) && isNaN(n.in(o.Memory)) {
			copy(n.in(got.Memory), n.in(o.Memory))
		}
	}
	for i, want := range o.Memory {
		have := got.Memory[i]
		if bytes.Equal(have, want) {
			continue
		}
		at := 0
		for have[at] == want[at] {
			at++
		}
		from := at &^ 7
		if i == len(o.Memory)-1 {
			return fmt.Sprintf("result %d is %#x, want %#x", at/8, order.Uint64(have[from:]), order.Uint64(want[from:]))
		}
		to := min(from+32, len(want))
		return fmt.Sprintf("block %d differs at byte %d; from byte %d it is [% x], want [% x]", i, at, from, have[from:to], want[from:to])
	}
	return ""
}
