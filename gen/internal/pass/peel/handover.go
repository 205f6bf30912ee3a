package peel

import (
	"github.com/lanes/lanes/gen/internal/analysis/affine"
	"github.com/lanes/lanes/gen/internal/ir"
)

// handover replaces one marked loop by two.
type handover struct {
	*ir.Copier
	loop *ir.Value
	body *ir.Region
}

// fact builds a Bool, at the start of a trip of the lead-in.
type fact func(*handover) *ir.Value

// trip builds a copy of the body, whose counter and parameters are set, and returns its outputs.
type trip func() []*ir.Value

// build adds a plain loop of early trips, which ends once all the facts hold, and a marked loop of late ones.
func (h *handover) build(facts []fact, early, late trip) {
	handed := h.cell(ir.Bool.Scalar())
	lead := h.Rebuild(h.loop, h.GetAll(h.loop.Carried()), func(carried []*ir.Value) []*ir.Value {
		h.SetAll(h.body.Params, carried)
		ready := h.Bool(true)
		for _, holds := range facts {
			ready = h.Do(ir.And, ready, holds(h))
		}
		handed.set(ready)
		h.Exit(ready, carried...)
		return early()
	})
	h.buildRest(lead, lead.Final, handed.get(), late)
}

// buildAfter is build for a lead-in of so many trips, as written.
func (h *handover) buildAfter(trips int64, late trip) {
	start := h.Get(h.loop.Start())
	all := h.Do(ir.Sub, h.Do(ir.MaxS, start, h.Get(h.loop.End())), start)
	stop := h.Do(ir.Add, start, h.DoInt(ir.MinU, all, trips))
	lead := h.CopyFor(h.loop, start, stop, h.GetAll(h.loop.Carried()))
	if len(h.loop.Exits()) > 0 {
		h.buildRest(lead, lead.Final, h.Do(ir.Eq, lead.Final, stop), late)
		return
	}
	// Where the loop is shorter than its lead-in, this start gives no trips either, and its ranges are exact.
	if start.Op == ir.Const {
		stop = h.DoInt(ir.AddSatS, start, trips)
	}
	h.buildRest(lead, stop, nil, late)
	h.Set(h.loop.Final, h.Do(ir.Add, start, all))
}

// buildRest adds the marked loop that follows lead. Handed says that lead has taken none of the source's exits.
func (h *handover) buildRest(lead, start, handed *ir.Value, late trip) {
	lead.Mode, h.Pos = ir.Plain, h.loop.Pos
	end := h.Get(h.loop.End())
	if len(h.loop.Exits()) > 0 {
		end = h.Do(ir.Select, handed, end, start)
	}
	rest := h.For(start, end, 1, lead.Results, func(i *ir.Value, carried []*ir.Value) []*ir.Value {
		h.Set(h.body.Index, i)
		h.SetAll(h.body.Params, carried)
		return late()
	})
	rest.InheritMark(h.loop)
	h.SetLoop(h.loop, rest)
}

// asWritten is the source's trip.
func (h *handover) asWritten() []*ir.Value { return h.Inline(h.body) }

// copyBody is a trip in which visit builds each operation.
func (h *handover) copyBody(visit func(old *ir.Value)) []*ir.Value {
	outer := h.Visit
	defer func() { h.Visit, h.Pos = outer, h.loop.Pos }()
	h.Visit = visit
	return h.Inline(h.body)
}

// trips returns how many trips the source's loop makes, unless it exits.
func (h *handover) trips() *ir.Value {
	return h.Do(ir.Sub, h.Get(h.loop.End()), h.Get(h.loop.Start()))
}

// line is an I64 that moves by a constant on each trip, or stands still.
type line struct {
	first func(*handover) *ir.Value
	slope int64
}

func constant(x int64) line { return line{first: func(h *handover) *ir.Value { return h.Int(x) }} }

func lineOf(v *ir.Value, body *ir.Region) (line, bool) {
	slope, ok := affine.Slope(v, body)
	first := func(h *handover) *ir.Value { return affine.At(h.Copier, body, h.Get(h.loop.Start())).Value(v) }
	return line{first, slope}, ok && affine.OfCounter(body)(v)
}

// onEveryTrip says that x op y holds on all the trips of the source's loop.
func onEveryTrip(op ir.Op, x, y line) fact {
	return func(h *handover) *ir.Value {
		return h.Do(ir.LeU, h.trips(), affine.TripsWhile(h.Builder, op, x.first(h), y.first(h), x.slope, y.slope))
	}
}

// cell is a variable that starts as zero. Simplify turns it into values.
type cell struct {
	*ir.Builder
	typ ir.Type
	ptr *ir.Value
}

func (h *handover) cell(t ir.Type) cell {
	c := cell{h.Builder, t, h.Alloca(t.Size())}
	c.set(h.Const(t, 0))
	return c
}

func (c cell) get() *ir.Value { return c.Load(c.typ, c.ptr, c.Int(0)) }

func (c cell) set(v *ir.Value) { c.Store(c.ptr, c.Int(0), v) }
