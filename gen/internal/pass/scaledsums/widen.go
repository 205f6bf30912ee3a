package scaledsums

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

const (
	maxIterations = 4   // that become one
	maxBodySize   = 800 // operations, among them those that the sinker has left unused
	// From this size on, a register picks any lanes of two others in one instruction.
	permutingBytes = 64
)

// widen puts in front of each of loops one that takes several iterations at once, side by side in each vector, if registers have room for that.
func widen(f *ir.Func, loops []*ir.Value, registerBytes int) *ir.Func {
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if !slices.Contains(loops, old) || iterationsAtOnce(f, old, registerBytes) < 2 {
			c.Copy(old)
			return
		}
		w := &widener{Copier: c, body: old.Body(), registerBytes: registerBytes, packs: map[packKey]*ir.Value{}}
		start, inits := w.addLoop(old, iterationsAtOnce(f, old, registerBytes))
		rest := c.CopyFor(old, start, c.Get(old.End()), inits)
		rest.Mode = ir.Short
		c.SetLoop(old, rest)
	}
	return c.Run(f)
}

// gainOf returns what the parameter in a slot gains in each iteration, if the sinker would have written that.
func gainOf(body *ir.Region, slot int) *ir.Value {
	param, next := body.Params[slot], body.Out[slot]
	if i := slices.Index(next.Args, param); i >= 0 && next.Op == addOf(param.Type.Kind) {
		return next.Args[1-i]
	}
	return nil
}

// iterationsAtOnce returns how many iterations of a loop fill a register with each of its sums. It is 1 unless the loop
// only loads, checks and computes, and its gains are independent of all that it carries and may be added in any order.
func iterationsAtOnce(f *ir.Func, loop *ir.Value, registerBytes int) int {
	body, n := loop.Body(), maxIterations
	follows := map[*ir.Value]bool{}
	for _, param := range body.Params {
		follows[param] = true
	}
	for _, v := range body.Ops {
		follows[v] = slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return follows[arg] })
		if !v.IsPure() && (v.Op != ir.Load && v.Op != ir.Check || follows[v]) {
			return 1
		}
	}
	for slot, param := range body.Params {
		if gain := gainOf(body, slot); body.Out[slot] != param && (gain == nil || follows[gain] || !mayReorder(f, body.Out[slot])) {
			return 1
		}
		for n*param.Type.Size() > registerBytes { // a power of two, since the sums are folded by halves
			n /= 2
		}
	}
	if trips := loop.ConstTrips(); loop.Aux > affine.MaxSlope || len(body.Ops) > maxBodySize || 0 < trips && trips < int64(n) {
		return 1
	}
	return n
}

// widener copies a loop's body once for each of some iterations, and then packs the copies of what its sums gain.
// The copies that nothing needs any more are pruned later.
type widener struct {
	*ir.Copier
	body          *ir.Region
	registerBytes int
	copies        []map[*ir.Value]*ir.Value // by iteration
	packs         map[packKey]*ir.Value
}

type packKey struct {
	old   *ir.Value
	lanes int
}

// addLoop adds the loop that takes n iterations at once. It returns where old is to go on, and with what.
func (w *widener) addLoop(old *ir.Value, n int) (start *ir.Value, inits []*ir.Value) {
	inits = w.GetAll(old.Carried())
	var slots []int
	var zeros []*ir.Value
	for slot, param := range w.body.Params {
		if gainOf(w.body, slot) != nil {
			lanes, left := seed(w.Builder, inits[slot], n*param.Type.Count())
			slots, zeros, inits[slot] = append(slots, slot), append(zeros, lanes), left
		}
	}
	// The last of the n iterations must come before the end. Neither that bound nor the counter after it may wrap.
	ahead, step := int64(n-1)*old.Aux, int64(n)*old.Aux
	end := w.DoInt(ir.Sub, w.DoInt(ir.MaxS, w.DoInt(ir.MinS, w.Get(old.End()), ir.I64.MaxInt()-step), ir.I64.MinInt()+ahead), ahead)
	loop := w.For(w.Get(old.Start()), end, step, zeros, func(i *ir.Value, sums []*ir.Value) (next []*ir.Value) {
		entered := w.Here()
		for k := range int64(n) {
			w.Set(w.body.Index, w.DoInt(ir.Add, i, k*old.Aux))
			w.SetAll(w.body.Params, inits)
			w.InlineUnder(entered, w.body)
			w.copies = append(w.copies, w.current())
		}
		for k, slot := range slots {
			gain := gainOf(w.body, slot)
			next = append(next, w.Do(addOf(gain.Type.Kind), sums[k], w.pack(gain, gain.Type.Count())))
		}
		return next
	})
	loop.Transforms = old.Transforms
	for k, slot := range slots {
		t, sum := inits[slot].Type, loop.Results[k]
		if t.IsVector() {
			sum = folded(w.Builder, sum, t.Lanes)
		} else {
			sum = w.Reduce(addOf(t.Kind), sum)
		}
		inits[slot] = w.Do(addOf(t.Kind), inits[slot], sum)
	}
	return loop.Final, inits
}

// current returns what stands for each value of the body.
func (w *widener) current() map[*ir.Value]*ir.Value {
	copies := map[*ir.Value]*ir.Value{w.body.Index: w.Get(w.body.Index)}
	for _, v := range w.body.Ops {
		if v.Type.Kind != ir.Void {
			copies[v] = w.Get(v)
		}
	}
	return copies
}

func (w *widener) copyOf(old *ir.Value, iteration int) *ir.Value {
	if v := w.copies[iteration][old]; v != nil {
		return v
	}
	return w.Get(old)
}

// pack returns the values of old in all the iterations, each in so many lanes: a vector's own, or repeats of a scalar.
func (w *widener) pack(old *ir.Value, lanes int) *ir.Value {
	key := packKey{old, lanes}
	if w.packs[key] == nil {
		w.packs[key] = w.compute(old, lanes)
	}
	return w.packs[key]
}

func (w *widener) compute(old *ir.Value, lanes int) *ir.Value {
	n := len(w.copies)
	args := func() (packs []*ir.Value) {
		for _, arg := range old.Args {
			packs = append(packs, w.pack(arg, choose(arg.Type.IsVector(), arg.Type.Lanes, lanes)))
		}
		return packs
	}
	switch {
	case old.Region != w.body:
	case old.Op == ir.Splat:
		return w.pack(old.Args[0], lanes)
	case old.Op == ir.Shuffle:
		return w.Shuffle(packedPicks(old, n), args()...)
	case old.Op == ir.Load:
		if v := w.loadAll(old, lanes); v != nil {
			return v
		}
	case isPackable(old):
		return w.Like(old, old.Type.Kind.Vector(n*lanes), args()...)
	}
	parts := make([]*ir.Value, n)
	for i := range parts {
		parts[i] = w.copyOf(old, i)
		if !old.Type.IsVector() {
			parts[i] = w.Splat(parts[i], lanes)
		}
	}
	return w.Shuffle(ir.Picks(n*lanes, 0, 1), parts...)
}

// isPackable reports whether v, given the packs of its arguments, gives its own. Of scalar integers it takes those that decode a scale.
func isPackable(v *ir.Value) bool {
	switch v.Op {
	case ir.DotAdd, ir.SumAbsDiff:
		return true
	case ir.Bitcast: // a scalar is repeated, and a vector is not
		return v.Type.IsVector() == v.Args[0].Type.IsVector()
	case ir.Select: // its condition may be a scalar
		return false
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Shl, ir.ShrS, ir.ShrU, ir.SExt, ir.ZExt:
		return v.Type.IsVector() || v.Type.Kind.IsInt() && v.Type.Size() <= 4
	}
	return v.Op.Lanewise() && v.IsPure() && (v.Type.IsVector() || v.Type.Kind.IsFloat())
}

// packedPicks returns the picks that do a Shuffle for n iterations, from the packs of its arguments.
func packedPicks(shuffle *ir.Value, n int) (picks []uint64) {
	for i := range uint64(n) {
		for _, pick := range shuffle.Table {
			before := uint64(0) // the lanes of the arguments in front of the one that is picked from
			for _, arg := range shuffle.Args {
				lanes := uint64(arg.Type.Lanes)
				if pick < before+lanes {
					pick += uint64(n-1)*before + i*lanes
					break
				}
				before += lanes
			}
			picks = append(picks, pick)
		}
	}
	return picks
}

// loadAll packs a load by reading from its first byte in the first iteration to its last in the last, or returns nil.
// Both ends lie in one object, and nothing is stored between them.
func (w *widener) loadAll(old *ir.Value, lanes int) *ir.Value {
	k, n, count := old.Type.Kind, len(w.copies), old.Type.Count()
	slope, linear := affine.Slope(old.Args[1], w.body)
	bytes := slope * w.body.Owner.Aux
	if !linear || bytes <= 0 || bytes%int64(k.Size()) != 0 || bytes > int64(2*w.registerBytes) || w.body.Contains(old.Args[0].Root()) || k == ir.Bool {
		return nil
	}
	stride := int(bytes) / k.Size()
	all := k.Vector((n-1)*stride + count)
	if stride != count && (w.registerBytes < permutingBytes || all.Size() > 2*w.registerBytes) {
		return nil
	}
	picks := make([]uint64, n*lanes)
	for i := range picks {
		picks[i] = uint64(i/lanes*stride + i%count)
	}
	return w.Shuffle(picks, w.Guarded(w.Here(), func() *ir.Value { return w.Load(all, w.Get(old.Args[0].Root()), w.copyOf(old.Args[1], 0)) }))
}
