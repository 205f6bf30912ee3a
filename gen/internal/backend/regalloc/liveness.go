package regalloc

import (
	"math"
	"slices"
	"sort"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// A block's parameters are defined at its start. Each instruction then has two
// positions: an even one where it reads and an odd one where it writes.

// span is the positions from one up to, but without, another.
type span struct{ from, to int }

// spans is sorted and disjoint.
type spans []span

// next returns the index of the first span that ends after pos.
func (s spans) next(pos int) int {
	return sort.Search(len(s), func(i int) bool { return s[i].to > pos })
}

func (s spans) meets(x span) bool {
	i := s.next(x.from)
	return i < len(s) && s[i].from < x.to
}

func (s spans) covers(pos int) bool { return s.meets(span{pos, pos + 1}) }

func (s spans) extend(x span) spans {
	if n := len(s); n > 0 && s[n-1].to >= x.from {
		s[n-1].to = max(s[n-1].to, x.to)
		return s
	}
	return append(s, x)
}

// insert adds x, which meets none of s.
func (s spans) insert(x span) spans {
	i := s.next(x.from)
	end := i
	if i < len(s) && s[i].from == x.to {
		x.to, end = s[i].to, i+1
	}
	if i > 0 && s[i-1].to == x.from {
		x.from, i = s[i-1].from, i-1
	}
	return slices.Replace(s, i, end, x)
}

type use struct {
	pos   int
	block *mach.Block
	param *value // that it is passed to
}

func (a *allocator) extent(loop *mach.Loop) span {
	return span{a.starts[loop.Header.Index], a.starts[loop.End.Index+1]}
}

func (a *allocator) findLiveness() {
	a.values = make([]value, len(a.Regs))
	for r := mach.FirstVirtual; int(r) < len(a.Regs); r++ {
		a.values[r] = value{RegInfo: a.Regs[r], id: r, def: -1}
		a.widest = max(a.widest, a.Regs[r].Size)
	}
	pos := 0
	for _, block := range a.Blocks {
		a.starts = append(a.starts, pos)
		for _, r := range block.Params {
			a.values[r].def, a.values[r].block = pos, block
		}
		for _, in := range block.Instrs {
			pos += 2
			a.note(in, block, pos)
		}
		pos += 2
	}
	a.starts = append(a.starts, pos)
	walk := liveWalk{
		allocator: a, seen: make([]*value, len(a.Blocks)), until: make([]int, len(a.Blocks)),
		loops: a.enclosingLoops(), fuel: walkFuel + len(a.values),
	}
	for r := range a.values {
		if v := &a.values[r]; v.block != nil {
			v.spans = walk.spansOf(v)
			if v.Root != 0 {
				a.pointers = append(a.pointers, v)
			}
		}
	}
}

func (a *allocator) note(in *mach.Instr, block *mach.Block, pos int) {
	for i, r := range in.Inputs() {
		v, u := &a.values[r], use{pos: pos, block: block}
		if in.Op == mach.Jump {
			u.param = &a.values[block.Succs[0].Params[i]]
		}
		v.uses = append(v.uses, u)
		if block.Cold == 0 {
			v.hot = append(v.hot, u)
		}
	}
	a.noteRuns(in)
	for _, o := range in.Operands {
		if o.IsDef() {
			a.values[o.Reg].def, a.values[o.Reg].block = pos+1, block
		}
	}
}

// liveWalk finds where a value is live by walking back from its uses.
type liveWalk struct {
	*allocator
	seen    []*value // by block: the last value that was live in it
	until   []int    // and up to where
	visited []int
	loops   []*mach.Loop // by block: the innermost loop whose extent holds it
	fuel    int          // the visits of blocks that are left
}

// Walking costs values times blocks. After walkFuel visits, a value that crosses more than shortLife blocks gets one interval.
const (
	walkFuel  = 1 << 21
	shortLife = 16
)

func (a *allocator) enclosingLoops() []*mach.Loop {
	loops := make([]*mach.Loop, len(a.Blocks))
	var loop *mach.Loop
	for i, block := range a.Blocks {
		for loop != nil && !loop.Contains(block) {
			loop = loop.Parent
		}
		if block.IsHeader() {
			loop = block.Loop
		}
		loops[i] = loop
	}
	return loops
}

// interval is the live interval of linear scan: from the definition to the last use, and on to the end of any loop
// around that use that began after the definition. It covers all of v's life, and also blocks in which v is dead.
func (w *liveWalk) interval(v *value) span {
	last := v.uses[len(v.uses)-1]
	life := span{v.def, last.pos + 1}
	for loop := w.loops[last.block.Index]; loop != nil && v.def < w.extent(loop).from; loop = loop.Parent {
		life.to = w.extent(loop).to
	}
	return life
}

func (w *liveWalk) spansOf(v *value) spans {
	if n := len(v.uses); w.fuel < 0 && n > 0 && v.uses[n-1].block.Index-v.block.Index > shortLife {
		return spans{w.interval(v)}
	}
	w.visited = w.visited[:0]
	w.reach(v, v.block, v.def+1)
	for _, u := range v.uses {
		w.reach(v, u.block, u.pos+1)
	}
	for i := 1; i < len(w.visited); i++ {
		for _, pred := range w.Blocks[w.visited[i]].Preds {
			w.reach(v, pred, w.starts[pred.Index+1])
		}
	}
	w.fuel -= len(w.visited)
	slices.Sort(w.visited)
	var s spans
	for _, index := range w.visited {
		s = s.extend(span{max(w.starts[index], v.def), w.until[index]})
	}
	return s
}

func (w *liveWalk) reach(v *value, block *mach.Block, until int) {
	if i := block.Index; w.seen[i] != v {
		w.seen[i], w.until[i], w.visited = v, 0, append(w.visited, i)
	}
	w.until[block.Index] = max(w.until[block.Index], until)
}

// liveAt reports whether v is still needed at pos, in the current block.
func (a *allocator) liveAt(v *value, pos int) bool {
	if v.homed() {
		return a.distance(v, v.uses, pos) != never
	}
	return v.spans.covers(pos)
}

// dies reports whether the current instruction is the last to need v.
func (a *allocator) dies(v *value) bool { return !a.liveAt(v, a.pos+1) }

const (
	never      = math.MaxInt / 4
	beyondLoop = 1 << 24
)

func firstFrom(uses []use, pos int) int {
	return sort.Search(len(uses), func(i int) bool { return uses[i].pos >= pos })
}

// nextUse returns the distance to the next use of v. Cold uses count only in cold code.
func (a *allocator) nextUse(v *value) int {
	if a.block.Cold > 0 {
		return a.distance(v, v.uses, a.pos+1)
	}
	return a.distance(v, v.hot, a.pos+1)
}

func (a *allocator) distance(v *value, uses []use, pos int) int {
	i, penalty := firstFrom(uses, pos), 0
	for loop := a.block.Loop; loop != nil; loop = loop.Parent {
		extent := a.extent(loop)
		if i < len(uses) && uses[i].pos < extent.to {
			break
		}
		if v.def < extent.from && i > 0 && uses[i-1].pos >= extent.from {
			return penalty + extent.to - pos + uses[firstFrom(uses, extent.from)].pos - extent.from
		}
		penalty += beyondLoop
	}
	if i == len(uses) {
		return never
	}
	// Passing a value on is no use of a register: the parameter's first use is.
	if param := uses[i].param; param != nil && len(param.uses) > 0 {
		penalty += param.uses[0].pos - param.def
		if param.def <= pos && param.born == 0 {
			penalty += beyondLoop
		}
	}
	return penalty + uses[i].pos - pos
}
