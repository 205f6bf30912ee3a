// Package reroll undoes unrolling by hand. A marked loop whose body is k copies of one template, each a kth of an
// iteration further on, becomes a loop of the template with k times the iterations, whose accesses are contiguous:
//
//	for t := range n { a[2*t] += b[2*t]; a[2*t+1] += b[2*t+1] }
//	for j := range 2*n { a[j] += b[j] }
//
// The new loop takes only the iterations in which no linear check fails. The source's loop does what is left, and panics.
package reroll

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// maxCopies bounds the search.
const maxCopies = 64

// Run returns f with its loops rerolled.
func Run(f *ir.Func) *ir.Func {
	templates := map[*ir.Value]*template{}
	var users *users
	f.Body.Walk(func(v *ir.Value) {
		if v.Mode != ir.Marked || v.AskedLanes != 0 || !v.IsFree() || v.Body().Has((*ir.Value).IsLoop) || commonStride(v.Body()) < 2 {
			return
		}
		if users == nil {
			users = findUsers(f)
		}
		if t := findTemplate(v, users); t != nil {
			templates[v] = t
		}
	})
	if len(templates) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if t := templates[old]; t != nil {
			t.emit(c)
		} else {
			c.Copy(old)
		}
	}
	return simplify.Run(c.Run(f))
}

// commonStride returns the greatest common divisor of the strides, in elements, of the accesses that every iteration makes.
func commonStride(body *ir.Region) int64 {
	var strides affine.Linear
	for _, v := range body.Ops {
		if v.Op != ir.Load && v.Op != ir.Store {
			continue
		}
		if slope, linear := affine.Slope(v.Args[1], body); linear {
			strides.Terms = append(strides.Terms, affine.Term{Scale: slope / int64(v.Accessed().Size())})
		}
	}
	common, _ := strides.Factored()
	return common
}

// unrolled is a loop's body, taken apart.
type unrolled struct {
	loop *ir.Value
	body *ir.Region

	linearChecks []*ir.Value
	// effects are the stores, the exits, the other checks, and the Ifs around any of those, in order.
	effects []*ir.Value
	// epoch is the number of effects in front of an operation.
	epoch map[*ir.Value]int
	folds []*fold
}

// findTemplate returns the shortest template of loop, or nil.
func findTemplate(loop *ir.Value, users *users) *template {
	u := &unrolled{loop: loop, body: loop.Body(), epoch: map[*ir.Value]int{}}
	u.body.Walk(func(v *ir.Value) {
		u.epoch[v] = len(u.effects)
		switch {
		case u.isLinearCheck(v):
			u.linearChecks = append(u.linearChecks, v)
		case v.Has(u.isEffect):
			u.effects = append(u.effects, v)
		}
	})
	if !u.findFolds(users) || slices.ContainsFunc(u.effects, u.rulesOut) {
		return nil
	}
	stride := commonStride(u.body)
	for copies := min(stride, maxCopies); copies >= 2; copies-- {
		if stride%copies != 0 {
			continue
		}
		if t := u.match(int(copies)); t != nil {
			return t
		}
	}
	return nil
}

func (u *unrolled) isEffect(v *ir.Value) bool {
	return (v.Op.HasEffect() || v.Op == ir.Exit) && !u.isLinearCheck(v)
}

// rulesOut reports whether an effect makes rerolling wrong or useless. A loop that scatters mostly stays scalar, and then
// gains by being unrolled. After an exit the source's loop makes that iteration again, so it must have changed nothing.
func (u *unrolled) rulesOut(v *ir.Value) bool {
	switch v.Op {
	case ir.Store:
		return !affine.IsAffine(v.Args[1], u.body) || len(u.loop.Exits()) > 0
	case ir.Exit:
		return len(u.folds) > 0
	}
	return v.Op != ir.If && v.Op != ir.Check
}

// isLinearCheck reports whether the iterations in which v holds can be counted in front of the loop.
func (u *unrolled) isLinearCheck(v *ir.Value) bool {
	return v.Op == ir.Check && v.Args[0].Op != ir.Const && affine.IsLinearTest(v.Args[0], u.body)
}
