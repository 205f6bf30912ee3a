package ir

import "strings"

// Transforms is the set of things that have been done to a source loop, for reports.
type Transforms uint16

// The transformations.
const (
	Versioned Transforms = 1 << iota
	UnitStride
	Promoted
	Commoned
	Reordered
	Distributed
	RangeSplit
	Interchanged
	Jammed
	Tiled
	Peeled
	Rerolled
)

var transformNames = [...]string{
	"tested for overlap and bounds in front",
	"specialised for a stride that leaves no gaps",
	"an invariant element kept in a register",
	"an earlier iteration's element kept in a register",
	"statements reordered",
	"distributed",
	"range split",
	"interchanged",
	"unrolled and jammed",
	"tiled",
	"first iteration peeled",
	"rerolled",
}

func (t Transforms) String() string {
	var names []string
	for i, name := range transformNames {
		if t&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
