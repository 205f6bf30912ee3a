package restructure

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/analysis/deps"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Predictive commoning takes an element that an earlier iteration stored from a register:
//
//	for i := 1; i < n; i++ { a[i] = f(a[i-1]) }   becomes   t := a[0]; for i := 1; i < n; i++ { t = f(t); a[i] = t }
//
// No load then waits for a store, and the vectoriser sees a carried value. Every store still goes to memory.

// maxLag is the furthest that a load may trail a store. From eight elements on, vectors pass through memory well enough.
const maxLag = 7

// window is a run of elements that moves with the loop. What is at position p in one iteration is at p-1 in the next.
type window struct {
	store     *deps.Access        // at position 0; no store lies further on
	step      int64               // bytes
	positions map[*ir.Value]int64 // of the accesses in it, from -lag to 0
	lag       int64

	cells []*ir.Value // by -position
}

func common(_ *draft, n *deps.Nest, loop *ir.Value) rewrite {
	var windows []*window
	for _, store := range n.In(loop.Body()) {
		isTaken := slices.ContainsFunc(windows, func(w *window) bool { return w.has(store.Value) })
		if w := windowOf(n, loop, store); w != nil && !isTaken {
			windows = append(windows, w)
		}
	}
	if len(windows) == 0 {
		return nil
	}
	return func(c *ir.Copier) {
		ifEntered(c, loop, func() {
			for _, w := range windows {
				w.fill(c, loop)
			}
			rebuild(c, loop, ir.Commoned, func() { slide(c, loop, windows) }).Entered = true
		})
	}
}

// windowOf returns the window that ends at store, or nil.
func windowOf(n *deps.Nest, loop *ir.Value, store *deps.Access) *window {
	body := loop.Body()
	step, known := n.Step(store, loop)
	if !store.Op.Writes() || !known || max(step, -step) < store.Size || !ir.All([]*ir.Value{store.Root(), store.Args[1]}, affine.OfCounter(body)) {
		return nil
	}
	w, accesses := &window{store: store, step: step, positions: map[*ir.Value]int64{}}, n.In(body)
	for _, a := range accesses {
		distance, known := alias.AccessOf(a.Value).Distance(alias.AccessOf(store.Value))
		position := distance / step
		inLine := known && distance%step == 0 && a.Accessed() == store.Accessed()
		switch {
		case inLine && position <= 0 && position >= -maxLag:
			w.positions[a.Value] = position
			if a.Op == ir.Load {
				w.lag = max(w.lag, -position)
			}
		case a.Op == ir.Load, inLine && position < 0:
		case !w.missesLine(a):
			return nil
		}
	}
	// Both ends are loaded whether or not the source gets to them. All between them lies in the same object.
	isSafeAt := func(position int64) bool {
		return slices.ContainsFunc(accesses, func(a *deps.Access) bool {
			return w.has(a.Value) && w.positions[a.Value] == position && isSpeculable(a.Value, loop)
		})
	}
	if w.lag == 0 || !isSafeAt(0) || !isSafeAt(-w.lag) {
		return nil
	}
	return w
}

// missesLine reports whether a touches no element that is a whole number of steps from the store's, as another field does.
func (w *window) missesLine(a *deps.Access) bool {
	distance, known := alias.AccessOf(a.Value).Distance(alias.AccessOf(w.store.Value))
	if !known {
		return !alias.MayAlias(a.Args[0], w.store.Args[0])
	}
	step := max(w.step, -w.step)
	within := (distance%step + step) % step
	return within >= w.store.Size && within+a.Size <= step
}

func (w *window) has(v *ir.Value) bool {
	position, ok := w.positions[v]
	return ok && position >= -w.lag
}

// load reads the element at a position in the iteration whose counter is i.
func (w *window) load(c *ir.Copier, loop, i *ir.Value, position int64) *ir.Value {
	at := affine.At(c, loop.Body(), i)
	return c.Load(w.store.Accessed(), at.Value(w.store.Root()), c.DoInt(ir.Add, at.Value(w.store.Args[1]), position*w.step))
}

func (w *window) fill(c *ir.Copier, loop *ir.Value) {
	w.cells = []*ir.Value{newCell(c, c.Const(w.store.Accessed(), 0))}
	for lag := range w.lag {
		w.cells = append(w.cells, newCell(c, w.load(c, loop, c.Get(loop.Start()), -1-lag)))
	}
}

// slide adds one iteration. The load of the newest element is dead unless something reads it before a store.
func slide(c *ir.Copier, loop *ir.Value, windows []*window) {
	for _, w := range windows {
		c.Store(w.cells[0], c.Int(0), w.load(c, loop, c.Get(loop.Body().Index), 0))
	}
	visitWith(c, loop.Body().Ops, func(old *ir.Value) bool {
		i := slices.IndexFunc(windows, func(w *window) bool { return w.has(old) })
		if i >= 0 {
			throughCell(c, old, windows[i].cells[-windows[i].positions[old]], true)
		}
		return i >= 0
	})
	for _, w := range windows {
		for lag := w.lag; lag > 0; lag-- {
			c.Store(w.cells[lag], c.Int(0), c.Load(w.store.Accessed(), w.cells[lag-1], c.Int(0)))
		}
	}
}
