// Package carry recognises the carries of bits.Add64 and Sub64, in the form that the front end gives them.
package carry

import "github.com/lanes/lanes/gen/internal/ir"

// Below returns x and y if v is the I64 that says whether x < y, unsigned.
func Below(v *ir.Value) (x, y *ir.Value) {
	if v.Op != ir.ZExt || v.Type != ir.I64.Scalar() || v.Args[0].Op != ir.LtU || v.Args[0].Args[0].Type != v.Type {
		return nil, nil
	}
	return v.Args[0].Args[0], v.Args[0].Args[1]
}

// Is reports whether v looks like a carry: one such test, or the sum of two.
func Is(v *ir.Value) bool {
	if v.Op == ir.Add {
		return isBelow(v.Args[0]) && isBelow(v.Args[1])
	}
	return isBelow(v)
}

// Passed returns how many carries v, if it is a loop, hands from one iteration's link to the next one's.
func Passed(v *ir.Value) (n int) {
	if !v.IsLoop() {
		return 0
	}
	for _, next := range v.Body().Out {
		if next.Op == ir.Add && Is(next) {
			n++
		}
	}
	return n
}

func isBelow(v *ir.Value) bool {
	x, _ := Below(v)
	return x != nil
}
