// Package mergeloads is load combining: it turns a word that is put together from adjacent elements into one load.
//
//	uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
//
// The Go compiler does so too, so without this scalar code would lose to its source, and vector code be credited with too much.
package mergeloads

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// maxTerms bounds the search in one expression.
const maxTerms = 64

// piece is a term zext(load) << shift, which is all that uses the load.
type piece struct {
	load  *ir.Value
	shift int64
}

// word is some pieces by rising address, whose shifts rise or fall in step. Nothing is stored between their loads.
type word struct {
	pieces    []piece
	bigEndian bool
	last      *ir.Value // the load that runs last, where the guards of all hold
}

// sum is a tree of one of Or, Xor and Add. All three join pieces alike, since those share no bit.
type sum struct {
	words []*word
	rest  []*ir.Value
}

// Run merges the loads in f.
func Run(f *ir.Func) *ir.Func {
	finder := &finder{uses: f.Uses(), places: placesIn(f), sums: map[*ir.Value]sum{}, words: map[*ir.Value]*word{}}
	finder.region(f.Body)
	if len(finder.sums) == 0 {
		return f
	}
	c, loaded := simplify.NewCopier(f), map[*word]*ir.Value{}
	c.Visit = func(old *ir.Value) {
		s, isSum := finder.sums[old]
		if !isSum {
			c.Copy(old)
			if w := finder.words[old]; w != nil {
				loaded[w] = w.load(c)
			}
			return
		}
		terms := c.GetAll(s.rest)
		for _, w := range s.words {
			shift := min(w.pieces[0].shift, w.pieces[len(w.pieces)-1].shift)
			terms = append(terms, c.DoInt(ir.Shl, c.Resize(ir.ZExt, old.Type.Kind, loaded[w]), shift))
		}
		for _, term := range terms[1:] {
			terms[0] = c.Do(old.Op, terms[0], term)
		}
		c.Set(old, terms[0])
	}
	return ir.Prune(c.Run(f))
}

func (w *word) load(c *ir.Copier) *ir.Value {
	var guards ir.Guards
	for _, p := range w.pieces {
		guards = guards.With(c.GuardsOf(p.load))
	}
	first := w.pieces[0].load
	kind := ir.IntKind(len(w.pieces) * first.Type.Kind.Bits())
	wide := c.Guarded(guards, func() *ir.Value { return c.Load(kind.Scalar(), c.Get(first.Args[0]), c.Get(first.Args[1])) })
	if w.bigEndian {
		return c.Do(ir.ByteSwap, wide)
	}
	return wide
}

// place says how many operations come before one in its region, and how many of those may store.
type place struct{ index, stores int }

// placesIn returns the place of each operation, by ID.
func placesIn(f *ir.Func) []place {
	places := make([]place, f.NumValues())
	var number func(r *ir.Region)
	number = func(r *ir.Region) {
		stores := 0
		for i, v := range r.Ops {
			places[v.ID] = place{i, stores}
			if !v.IsPure() && v.Op != ir.Load && v.Op != ir.Exit && !v.Op.IsCheck() {
				stores++
			}
			for _, inner := range v.Regions {
				number(inner)
			}
		}
	}
	number(f.Body)
	return places
}

type finder struct {
	uses   []int
	places []place             // by ID
	sums   map[*ir.Value]sum   // by their roots
	words  map[*ir.Value]*word // by their last loads
}

func (f *finder) region(r *ir.Region) {
	for _, v := range r.Ops {
		for _, inner := range v.Regions {
			f.region(inner)
		}
	}
	inner := map[*ir.Value]bool{}
	for _, v := range slices.Backward(r.Ops) {
		if (v.Op == ir.Or || v.Op == ir.Xor || v.Op == ir.Add) && v.Type.Kind.IsInt() && !v.Type.IsVector() && !inner[v] {
			f.merge(v, f.terms(v, inner))
		}
	}
}

// terms returns the leaves of the tree at root, and adds its other nodes to inner.
func (f *finder) terms(root *ir.Value, inner map[*ir.Value]bool) (leaves []*ir.Value) {
	for stack := slices.Clone(root.Args); len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if v.Op == root.Op && v.Region == root.Region && f.uses[v.ID] == 1 {
			inner[v], stack = true, append(stack, v.Args...)
		} else {
			leaves = append(leaves, v)
		}
	}
	return leaves
}

// merge records a sum if all its pieces form words. One with some left over, such as three bytes, is better off with shuffles in vectors.
func (f *finder) merge(root *ir.Value, terms []*ir.Value) {
	if len(terms) > maxTerms {
		return
	}
	var s sum
	var pieces []piece
	for _, term := range terms {
		if p, ok := f.pieceOf(term); ok && p.load.Region == root.Region {
			pieces = append(pieces, p)
		} else {
			s.rest = append(s.rest, term)
		}
	}
	for len(pieces) > 0 {
		w := f.firstWord(pieces)
		if w == nil {
			return
		}
		s.words = append(s.words, w)
		pieces = slices.DeleteFunc(pieces, func(p piece) bool { return slices.Contains(w.pieces, p) })
	}
	for _, w := range s.words {
		f.sums[root], f.words[w.last] = s, w
	}
}

func (f *finder) pieceOf(v *ir.Value) (p piece, ok bool) {
	width := int64(v.Type.Kind.Bits())
	if v.Op == ir.Shl && f.uses[v.ID] == 1 {
		if p.shift, ok = v.Args[1].Int(); !ok {
			return p, false
		}
		v = v.Args[0]
	}
	if v.Op != ir.ZExt || f.uses[v.ID] != 1 {
		return p, false
	}
	p.load = v.Args[0]
	fits := p.shift >= 0 && p.shift <= width-int64(p.load.Type.Kind.Bits())
	return p, fits && p.load.Op == ir.Load && p.load.Type.Kind.IsInt() && f.uses[p.load.ID] == 1
}

// firstWord returns a word that starts at a piece below which no other continues it, or nil.
func (f *finder) firstWord(pieces []piece) *word {
	for _, first := range pieces {
		for _, bigEndian := range []bool{false, true} {
			if slices.ContainsFunc(pieces, func(p piece) bool { return f.precedes(p, first, bigEndian) }) {
				continue
			}
			w := &word{pieces: []piece{first}, bigEndian: bigEndian}
			for f.extend(w, pieces) {
				continue
			}
			if n := len(w.pieces); n > 1 && n&(n-1) == 0 && suitsLoop(w) {
				w.last = slices.MaxFunc(w.pieces, func(a, b piece) int { return cmp.Compare(f.places[a.load.ID].index, f.places[b.load.ID].index) }).load
				return w
			}
		}
	}
	return nil
}

func (f *finder) extend(w *word, pieces []piece) bool {
	i := slices.IndexFunc(pieces, func(p piece) bool { return f.precedes(w.pieces[len(w.pieces)-1], p, w.bigEndian) })
	if i >= 0 {
		w.pieces = append(w.pieces, pieces[i])
	}
	return i >= 0
}

// precedes reports whether high is the element after low, in memory and in a word.
func (f *finder) precedes(low, high piece, bigEndian bool) bool {
	a, b := low.load, high.load
	step := int64(a.Type.Kind.Bits())
	if bigEndian {
		step = -8
	}
	if high.shift != low.shift+step || a.Type != b.Type || bigEndian && a.Type.Size() > 1 ||
		a.Args[0] != b.Args[0] || f.places[a.ID].stores != f.places[b.ID].stores {
		return false
	}
	distance, known := alias.AccessOf(b).Distance(alias.AccessOf(a))
	return known && distance == int64(a.Type.Size())
}

// suitsLoop reports whether the loop around w, if any, is no harder to vectorise with the wide load. It would be if the words of
// its iterations overlapped or lay askew, as in a sliding hash, or if it stored to the same slice in elements of another size.
func suitsLoop(w *word) bool {
	first := w.pieces[0].load
	body := first.Region.Loop()
	if body == nil || body.Index == nil {
		return true
	}
	slope, isLinear := affine.Slope(first.Args[1], body)
	if isLinear && slope*body.Owner.Aux%int64(len(w.pieces)*first.Type.Size()) != 0 {
		return false
	}
	return !body.Has(func(v *ir.Value) bool { return v.Op.Writes() && v.Args[0].Root() == first.Args[0].Root() })
}
