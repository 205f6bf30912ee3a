package fuzz

import "fmt"

// shape says what a parameter holds for a size n. The zero shape is any value, or n of them.
type shape struct {
	per, extra int // per*n + extra is its length, or its value
	traits     trait
	row        *shape // of a [][]T whose rows are ragged, the longest
}

// trait stands for a method of difftest.Arg.
type trait uint16

const (
	below trait = 1 << iota // it has n elements, which are indices into per*n + extra
	strays
	atMost
	orNil
	punned
	headers
	even   // of a row: all have its length
	small  // its numbers are from 0 to maxSmall
	binary // they are 0 or 1
	mayRepeat
)

const maxSmall = 70

var traitMethods = []struct {
	trait
	call string
}{
	{strays, ".Strays()"}, {atMost, ".AtMost()"}, {orNil, ".OrNil()"}, {punned, ".Punned()"}, {headers, ".Headers()"},
	{small, fmt.Sprintf(".In(0, %d)", maxSmall)}, {binary, ".In(0, 1)"}, {mayRepeat, ".MayRepeat()"},
}

func (s shape) is(t trait) bool { return s.traits&t != 0 }

// hasLength reports whether per and extra give the length or the value.
func (s shape) hasLength() bool { return s.per+s.extra > 0 && !s.is(below) }

// String returns the difftest.Arg.
func (s shape) String() string {
	arg := "Any"
	if s.hasLength() {
		arg = fmt.Sprintf("Len(%d, %d)", s.per, s.extra)
	}
	if s.is(below) {
		arg += fmt.Sprintf(".Below(%d, %d)", s.per, s.extra)
	}
	if s.row != nil {
		arg += fmt.Sprintf(".Rows(%d, %d)", s.row.per, s.row.extra)
	}
	if s.row != nil && !s.row.is(even) {
		arg += ".Ragged()"
	}
	for _, method := range traitMethods {
		if s.is(method.trait) {
			arg += method.call
		}
	}
	return arg
}
