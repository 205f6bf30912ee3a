package regalloc

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// inherit starts the current block in the state that pred ended in, and returns
// where the arguments of its parameters were.
func (a *allocator) inherit(pred *mach.Block) []mach.Reg {
	a.restore(a.exits[pred.Index])
	arrivals := make([]mach.Reg, len(a.block.Params))
	for k := range arrivals {
		arrivals[k] = a.argument(pred, k).in
	}
	for _, c := range a.regs {
		if c.value != nil && !a.liveAt(c.value, a.pos) {
			a.release(c.value)
		}
	}
	return arrivals
}

func (a *allocator) argument(pred *mach.Block, k int) *value {
	return &a.values[pred.Last().Operands[k].Reg]
}

func (s *state) find(v *value) (content, bool) {
	first := mach.Physical(v.Class, 0)
	for _, c := range s[first : first+mach.FileSize] {
		if c.value == v {
			return c, true
		}
	}
	return content{}, false
}

// enterJoin follows the likeliest predecessor, so that the rare ones pay for the moves.
func (a *allocator) enterJoin() {
	likeliest := slices.MaxFunc(a.block.Preds, func(x, y *mach.Block) int { return cmp.Compare(x.Weight, y.Weight) })
	arrivals := a.inherit(likeliest)
	usual := slices.DeleteFunc(slices.Clone(a.block.Preds), func(pred *mach.Block) bool { return pred.Weight < likeliest.Weight/4 })
	for _, pred := range usual {
		if pred != likeliest {
			a.agree(a.exits[pred.Index])
		}
	}
	var rest []*value
	for k, r := range a.block.Params {
		param := &a.values[r]
		inSlot := !slices.ContainsFunc(usual, func(pred *mach.Block) bool {
			_, held := a.exits[pred.Index].find(a.argument(pred, k))
			return held || a.argument(pred, k).web != param.web
		})
		switch {
		case a.isFree(arrivals[k]):
			a.receive(param, arrivals[k])
		case !inSlot:
			rest = append(rest, param)
		}
	}
	for _, param := range rest {
		a.receive(param, a.free(param))
	}
}

// agree weakens the current state so that reaching it from other costs no store, and no needless load.
func (a *allocator) agree(other *state) {
	for r, c := range a.regs {
		if c.value == nil || !c.clean {
			continue
		}
		if there, held := other.find(c.value); held {
			a.regs[r].clean = there.clean
		} else {
			a.release(c.value)
		}
	}
}

// receive makes a parameter arrive in r, or in its slot if r is 0.
func (a *allocator) receive(param *value, r mach.Reg) {
	param.born = r
	if r == 0 {
		return
	}
	a.put(param, r, false)
	if param.web.hint == 0 {
		a.claim(param.web, r, param.web.spans)
	}
}
