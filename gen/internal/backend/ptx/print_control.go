package ptx

import (
	"slices"
	"strconv"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Trips between two polls. A loop that may be long has to poll, or it could wait for ever on an item that has failed.
const (
	innerTrips = 4096
	outerTrips = 32 // of a loop around one that may be long
)

func (p *printer) jumpIf(cond, label string)     { p.emit("@"+cond+" bra", label) }
func (p *printer) jumpUnless(cond, label string) { p.emit("@!"+cond+" bra", label) }

// declare gives each variable a register.
func (p *printer) declare(variables []*ir.Value) {
	for _, v := range variables {
		p.set(v, p.register(v.Type.Kind))
	}
}

// assign moves values into variables, all at once.
func (p *printer) assign(variables, values []*ir.Value) {
	to, from := p.all(variables), p.all(values)
	move := func(i int) string { return "mov." + typed('b', variables[i].Type.Kind) }
	for i := range from {
		if from[i] != to[i] && slices.Contains(to, from[i]) {
			from[i] = p.compute(variables[i].Type.Kind, move(i), from[i])
		}
	}
	for i := range from {
		if from[i] != to[i] {
			p.emit(move(i), to[i], from[i])
		}
	}
}

func (p *printer) branch(v *ir.Value) {
	p.declare(v.Results)
	then, otherwise, skip := v.Regions[0], v.Regions[1], p.label()
	p.jumpUnless(p.of(v.Cond()), skip)
	p.region(then)
	p.assign(v.Results, then.Out)
	if len(otherwise.Ops)+len(otherwise.Out) > 0 {
		done := p.label()
		p.emit("bra", done)
		p.mark(skip)
		p.region(otherwise)
		p.assign(v.Results, otherwise.Out)
		skip = done
	}
	p.mark(skip)
}

// exit relies on a loop's results sharing the registers of its parameters.
func (p *printer) exit(v *ir.Value) {
	loop, stay := v.Region.Owner, p.label()
	p.jumpUnless(p.of(v.Cond()), stay)
	p.assign(loop.Results, v.Carried())
	p.emit("bra", p.exits[loop])
	p.mark(stay)
}

// mayExceed reports whether v is a loop that may make more than so many trips.
func (p *printer) mayExceed(v *ir.Value, trips int64) bool {
	return v.IsLoop() && v.Mode != ir.Short && (v.Op == ir.Loop || p.ranges.Trips(v) > trips)
}

func (p *printer) tripsPerPoll(loop *ir.Value) int64 {
	if loop.Body().Has(func(v *ir.Value) bool { return p.mayExceed(v, innerTrips/outerTrips) }) {
		return outerTrips
	}
	return innerTrips
}

func (p *printer) loop(v *ir.Value) {
	body := v.Body()
	p.declare(body.Params)
	for k, result := range v.Results {
		p.set(result, p.of(body.Params[k]))
	}
	p.assign(body.Params, v.Carried())
	p.exits[v] = p.label()
	if v.Op == ir.For {
		p.counted(v)
	} else {
		p.uncounted(v)
	}
}

func (p *printer) trip(body *ir.Region) {
	p.region(body)
	p.assign(body.Params, body.Out)
}

func (p *printer) uncounted(v *ir.Value) {
	if v.Mode == ir.Short {
		again := p.label()
		p.mark(again)
		p.trip(v.Body())
		p.emit("bra", again)
		p.mark(p.exits[v])
		return
	}
	refuel, again, fuel := p.label(), p.label(), p.register(ir.I32)
	p.mark(refuel)
	p.emit("mov.b32", fuel, strconv.FormatInt(p.tripsPerPoll(v), 10))
	p.mark(again)
	p.trip(v.Body())
	p.emit("sub.s32", fuel, fuel, "1")
	p.jumpIf(p.compute(ir.Bool, "setp.ne.s32", fuel, "0"), again)
	p.poll()
	p.emit("bra", refuel)
	p.mark(p.exits[v])
}

// counted emits a For. A long one runs in strips with a poll between them, so that its trips cost no more.
func (p *printer) counted(v *ir.Value) {
	k, start, end := ir.I64, p.of(v.Start()), p.of(v.End())
	if p.ranges.Of(v.End()).Union(p.ranges.Of(v.Final)).In(anyInt32) && v.Aux <= anyInt32.Hi {
		k, start, end = ir.I32, p.low(v.Start()), p.low(v.End())
	}
	typ, done, strip, again := typed('s', k), p.exits[v], p.label(), p.label()
	i := p.compute(k, "mov."+typ, start)
	define := func(counter *ir.Value) {
		p.set(counter, i)
		if k == ir.I32 && p.uses[counter.ID] > 0 {
			p.set(counter, p.widen(counter, 's', i))
		}
	}
	below := func(limit string) string { return p.compute(ir.Bool, "setp.lt."+typ, i, limit) }

	p.jumpUnless(below(end), done)
	limit, long := end, p.mayExceed(v, p.tripsPerPoll(v))
	if long {
		p.mark(strip)
		span := min(v.Aux, k.MaxInt()/innerTrips) * p.tripsPerPoll(v)
		left := p.compute(k, "min."+typed('u', k), p.compute(k, "sub."+typ, end, i), strconv.FormatInt(span, 10))
		limit = p.compute(k, "add."+typ, i, left)
	}
	p.mark(again)
	define(v.Body().Index)
	p.trip(v.Body())
	p.emit("add."+typ, i, i, strconv.FormatInt(v.Aux, 10))
	p.jumpIf(below(limit), again)
	if long {
		p.jumpUnless(below(end), done)
		p.poll()
		p.emit("bra", strip)
	}
	p.mark(done)
	define(v.Final)
}
