package regalloc

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// web is values that are never live together, and that it saves a move to keep in one place.
type web struct {
	id      int
	size    int
	members []*value
	spans   spans
	hint    mach.Reg
	run     []*value // of one of its members
	passed  bool     // has a block's parameter in it
}

// slot returns the web's spill slot. Until assignSlots its offset is the web's number.
func (w *web) slot() mach.Operand { return mach.At(mach.Slots, w.id, w.size) }

func (a *allocator) newWeb(size int, live spans) *web {
	w := &web{id: len(a.webs), size: size, spans: live}
	a.webs = append(a.webs, w)
	return w
}

// forms returns in and its variants.
func (a *allocator) forms(in *mach.Instr) []*mach.Instr {
	forms, ok := a.variants[in]
	if !ok {
		forms = append([]*mach.Instr{in}, a.machine.Variants(in)...)
		a.variants[in] = forms
	}
	return forms
}

func (a *allocator) formWebs() {
	ties := a.findTies()
	for r := range a.values {
		if v := &a.values[r]; v.block != nil || len(v.uses) > 0 {
			v.web = a.newWeb(v.Size, slices.Clone(v.spans))
			v.web.members, v.web.run = []*value{v}, v.run
		}
	}
	hottest := slices.Clone(a.Blocks)
	slices.SortStableFunc(hottest, func(x, y *mach.Block) int { return cmp.Compare(y.Weight, x.Weight) })
	for _, block := range hottest {
		if jump := block.Last(); jump.Op == mach.Jump {
			for k, r := range block.Succs[0].Params {
				a.values[r].web.passed = true
				unite(&a.values[r], &a.values[jump.Operands[k].Reg])
			}
		}
	}
	for _, t := range slices.Backward(ties) {
		united := slices.ContainsFunc(t.from, func(v *value) bool { return v.web == t.to.web })
		for _, v := range t.from {
			united = united || unite(t.to, v)
		}
	}
}

// tie is a result, and the inputs whose register it could take over.
type tie struct {
	to   *value
	from []*value
}

// findTies also starts the life of a result early if it cannot share a register with an input.
func (a *allocator) findTies() []tie {
	var ties []tie
	for _, block := range a.Blocks {
		for _, in := range block.Instrs {
			for _, o := range in.Operands {
				if o.Role == mach.Use || o.Role == mach.Def {
					continue
				}
				t, early := a.tieOf(in, o)
				if early {
					t.to.spans[0].from--
				}
				ties = append(ties, t)
			}
		}
	}
	return ties
}

func (a *allocator) tieOf(in *mach.Instr, result mach.Operand) (t tie, early bool) {
	t.to, early = &a.values[result.Reg], true
	for _, form := range a.forms(in) {
		for _, o := range form.Operands {
			switch from := &a.values[o.From]; {
			case o.Reg != result.Reg:
			case o.Role == mach.Def:
				early = false
			case o.IsTied() && !from.homed() && !from.spans.covers(t.to.def):
				t.from, early = append(t.from, from), false
			}
		}
	}
	return t, early
}

// unite puts x and y in one web if it can.
func unite(x, y *value) bool {
	big, small := x.web, y.web
	if len(big.members) < len(small.members) {
		big, small = small, big
	}
	if big == small || x.homed() || y.homed() || x.Size != y.Size || slices.ContainsFunc(small.spans, big.spans.meets) {
		return big == small
	}
	for _, s := range small.spans {
		big.spans = big.spans.insert(s)
	}
	for _, v := range small.members {
		v.web = big
	}
	if big.run == nil {
		big.run = small.run
	}
	big.members, big.passed = append(big.members, small.members...), big.passed || small.passed
	return true
}

// claim says that a web will want a register back, so that others avoid it where the web is live.
type claim struct {
	web    *web
	spans  spans
	weight float64
}

// maxClaims bounds the claims on one register; the latest are of the innermost constructs.
const maxClaims = 6

func (a *allocator) claim(w *web, r mach.Reg, live spans) {
	w.hint = r
	claims := slices.DeleteFunc(a.claims[r], func(c claim) bool { return c.web == w || c.spans.next(a.pos) == len(c.spans) })
	a.claims[r] = append(claims[max(0, len(claims)-maxClaims):], claim{w, live, a.block.Weight})
}

// contention returns the weight of the claims that would suffer if r held v from here on.
func (a *allocator) contention(r mach.Reg, v *value) float64 {
	if len(a.claims[r]) == 0 {
		return 0
	}
	life := span{a.pos + 1, a.pos + 2}
	if !v.homed() {
		life.to = max(life.to, v.spans[len(v.spans)-1].to)
		if i := v.web.spans.next(life.to - 1); i < len(v.web.spans) {
			life.to = v.web.spans[i].to
		}
	}
	total := 0.0
	for _, c := range a.claims[r] {
		if c.web != v.web && c.spans.meets(life) {
			total += c.weight
		}
	}
	return total
}
