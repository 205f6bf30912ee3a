package mergeloads

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

// A window that slides over bytes and is compared with a constant, as in string(b[i:i+4]) == "abcd", is best loaded as words in
// scalar code. Vectors would gather those, and are better off with a contiguous load for each byte of the window.
// So it is split in front of the vectoriser, and what stays scalar is joined again behind it.

// maxWindow is the most bytes that are compared without a loop.
const maxWindow = 16

// window is a comparison (load ^ constant) | (load ^ constant) | ... == 0, whose loads cover a run of bytes.
type window struct {
	loads []*ir.Value
	start int64 // from the address of the first load
	bytes []wantedByte
}

// wantedByte is what one byte of a window must be, and the pointer through which it is loaded.
type wantedByte struct {
	value   byte
	pointer *ir.Value
}

// SplitWindows compares byte by byte the windows that a search or a count moves by one. The cost model then overrates
// the scalar loop, so loops that store or nest, which may gain little, are left as they are.
func SplitWindows(f *ir.Func) *ir.Func {
	return rewriteWindows(f, func(w *window) int {
		if first := w.loads[0]; first.Type.Size() > 1 && slides(first) {
			return 1
		}
		return 0
	})
}

// JoinWindows compares the scalar windows of bytes as words.
func JoinWindows(f *ir.Func) *ir.Func {
	return rewriteWindows(f, func(w *window) int {
		switch {
		case w.loads[0].Type.Size() > 1 || len(w.bytes) < 4:
			return 0
		case len(w.bytes) < 8:
			return 4
		}
		return 8
	})
}

func slides(load *ir.Value) bool {
	body := load.Region.Loop()
	if body == nil || body.Index == nil || body.Contains(load.Args[0].Root()) {
		return false
	}
	slope, isLinear := affine.Slope(load.Args[1], body)
	step := slope * body.Owner.Aux
	return isLinear && (step == 1 || step == -1) && !body.Has(func(v *ir.Value) bool { return v.Op.Writes() || v.IsLoop() })
}

// rewriteWindows loads each window in units of the size that it is given, or leaves it if that is 0.
func rewriteWindows(f *ir.Func, sizeFor func(*window) int) *ir.Func {
	places, windows := placesIn(f), map[*ir.Value]*window{}
	f.Body.Walk(func(v *ir.Value) {
		if w := windowOf(v, places); w != nil && sizeFor(w) > 0 {
			windows[v] = w
		}
	})
	if len(windows) == 0 {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		if w := windows[old]; w != nil {
			c.Set(old, c.DoInt(old.Op, w.differences(c, sizeFor(w)), 0))
		} else {
			c.Copy(old)
		}
	}
	return ir.Prune(c.Run(f))
}

// windowOf returns the window that v compares, or nil. Its bytes can be loaded where v is.
func windowOf(v *ir.Value, places []place) *window {
	if v.Op != ir.Eq && v.Op != ir.Ne || v.Type.IsVector() || !v.Args[1].Is(0) || v.Args[0].Op == ir.Load {
		return nil
	}
	w, wanted := &window{}, map[int64]wantedByte{}
	for terms := []*ir.Value{v.Args[0]}; len(terms) > 0; {
		term, bits := terms[0], uint64(0)
		terms = terms[1:]
		if term.Op == ir.Or && len(terms)+len(w.loads) < maxWindow {
			terms = append(terms, term.Args...)
			continue
		}
		if term.Op == ir.Xor && term.Args[1].Op == ir.Const {
			term, bits = term.Args[0], term.Args[1].Table[0]
		}
		if term.Op != ir.Load || !term.Type.Kind.IsInt() || term.Region != v.Region || places[term.ID].stores != places[v.ID].stores {
			return nil
		}
		w.loads = append(w.loads, term)
		at, known := alias.AccessOf(term).Distance(alias.AccessOf(w.loads[0]))
		if !known {
			return nil
		}
		for k := range int64(term.Type.Size()) {
			b := byte(bits >> (8 * k))
			if other, seen := wanted[at+k]; seen && other.value != b {
				return nil
			}
			wanted[at+k] = wantedByte{b, term.Args[0]}
		}
	}
	offsets := slices.Sorted(maps.Keys(wanted))
	w.start = offsets[0]
	for k, at := range offsets {
		if at != w.start+int64(k) || k >= maxWindow {
			return nil
		}
		w.bytes = append(w.bytes, wanted[at])
	}
	return w
}

// differences returns a number of size bytes that is 0 just if w matches. The last load may overlap the one before.
func (w *window) differences(c *ir.Copier, size int) *ir.Value {
	var guards ir.Guards
	for _, load := range w.loads {
		guards = guards.With(c.GuardsOf(load))
	}
	t := ir.IntKind(8 * size).Scalar()
	all := c.Const(t, 0)
	for next := 0; next < len(w.bytes); next += size {
		at, bits := min(next, len(w.bytes)-size), int64(0)
		pointer := w.bytes[at].pointer
		for k, b := range w.bytes[at : at+size] {
			bits |= int64(b.value) << (8 * k)
			if b.pointer != pointer { // no one span holds them all
				pointer = pointer.Root()
			}
		}
		offset := c.DoInt(ir.Add, c.Get(w.loads[0].Args[1]), w.start+int64(at))
		loaded := c.Guarded(guards, func() *ir.Value { return c.Load(t, c.Get(pointer), offset) })
		all = c.Do(ir.Or, all, c.Do(ir.Xor, loaded, c.Const(t, bits)))
	}
	return all
}
