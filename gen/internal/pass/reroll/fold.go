package reroll

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// fold is a reduction whose terms may be taken in any order. It has several accumulators if only their total is used.
type fold struct {
	op    ir.Op
	slots []int
	terms []term
}

type term struct {
	value      *ir.Value
	subtracted bool
}

// users holds, for each use of a value, the operation that makes it, or for an output the Entry of its region.
type users struct {
	source *ir.Func
	of     map[*ir.Value][]*ir.Value
}

func findUsers(f *ir.Func) *users {
	all := map[*ir.Value][]*ir.Value{}
	add := func(user *ir.Value, values []*ir.Value) {
		for _, v := range values {
			all[v] = append(all[v], user)
		}
	}
	add(f.Body.Entry, f.Body.Out)
	f.Body.Walk(func(v *ir.Value) {
		add(v, v.Args)
		for _, r := range v.Regions {
			add(r.Entry, r.Out)
		}
	})
	return &users{f, all}
}

// inverseOf returns the operation that takes a term away from a fold by op, or Invalid.
func inverseOf(op ir.Op) ir.Op {
	switch op {
	case ir.Add:
		return ir.Sub
	case ir.FAdd:
		return ir.FSub
	}
	return ir.Invalid
}

// foldOp returns the associative and commutative operation that v applies, or Invalid.
func (u *users) foldOp(v *ir.Value) ir.Op {
	switch v.Op {
	case ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.MinS, ir.MinU, ir.MaxS, ir.MaxU, ir.FMin, ir.FMax:
		return v.Op
	case ir.Sub:
		return ir.Add
	case ir.FAdd, ir.FSub:
		if u.source.MayReorder(v) {
			return ir.FAdd
		}
	case ir.FMul:
		if u.source.MayReorder(v) {
			return ir.FMul
		}
	}
	return ir.Invalid
}

// termsOf returns the leaves of the tree of op at v, whose inner nodes lie in r and have no other use.
func (u *users) termsOf(v *ir.Value, op ir.Op, r *ir.Region) (terms []term) {
	var add func(v *ir.Value, subtracted bool)
	add = func(v *ir.Value, subtracted bool) {
		if v.Region != r || len(u.of[v]) != 1 || u.foldOp(v) != op {
			terms = append(terms, term{v, subtracted})
			return
		}
		add(v.Args[0], subtracted)
		add(v.Args[1], subtracted != (v.Op != op))
	}
	add(v, false)
	return terms
}

// gainOf returns the terms that carried value k of loop gains by op, if nothing else in the loop sees it.
func (u *users) gainOf(loop *ir.Value, k int, op ir.Op) ([]term, bool) {
	body := loop.Body()
	if op == ir.Invalid {
		return nil, false
	}
	terms := u.termsOf(body.Out[k], op, body)
	i := slices.Index(terms, term{value: body.Params[k]})
	if i < 0 || len(u.of[body.Params[k]]) != 1 {
		return nil, false
	}
	return slices.Delete(terms, i, i+1), true
}

// course returns the values that v flows into one after another, as long as each is the one before it op something else.
// It follows v through a loop that only adds to it, such as the one for the elements that an unrolled loop leaves over.
func (u *users) course(v *ir.Value, op ir.Op) (course []*ir.Value) {
	for len(u.of[v]) == 1 {
		user := u.of[v][0]
		switch {
		case user.Op == op && u.foldOp(user) == op:
			v = user
		case user.Op == ir.For && slices.Contains(user.Carried(), v) && len(user.Exits()) == 0:
			k := slices.Index(user.Args, v)
			if _, only := u.gainOf(user, k, op); !only {
				return course
			}
			v = user.Results[k]
		default:
			return course
		}
		course = append(course, v)
	}
	return course
}

// findFolds reports whether each carried value is unchanged or a fold.
func (u *unrolled) findFolds(users *users) bool {
	for k, next := range u.body.Out {
		if next == u.body.Params[k] || next == u.loop.Args[k] {
			continue
		}
		op := users.foldOp(next)
		terms, ok := users.gainOf(u.loop, k, op)
		if !ok {
			return false
		}
		course := users.course(u.loop.Results[k], op)
		i := slices.IndexFunc(u.folds, func(f *fold) bool {
			other := users.course(u.loop.Results[f.slots[0]], op)
			return f.op == op && len(course) > 0 && slices.Contains(other, course[len(course)-1])
		})
		if i < 0 {
			i, u.folds = len(u.folds), append(u.folds, &fold{op: op})
		}
		f := u.folds[i]
		f.slots, f.terms = append(f.slots, k), append(f.terms, terms...)
	}
	return true
}
