package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// together makes the first trips of an item's loop such as for j := lane; j < n; j += 32: those in which no lane leaves,
// which need no mask of their own. It takes and returns the values of d.params.
func (d *divergent) together(values []*ir.Value) []*ir.Value {
	counter, end, ops := d.countedByLane()
	if counter == nil || d.loop == nil || d.loop.Mode != ir.Items || d.trial != nil || d.old.Body().Has((*ir.Value).IsLoop) {
		return values
	}
	body := d.old.Body()
	return d.Loop(values, func(carried []*ir.Value) []*ir.Value {
		d.bind(d.params, carried)
		first, last := d.lane(counter, 0), d.lane(counter, d.lanes-1)
		d.Exit(d.Do(ir.LeS, d.Get(end), last), carried...)
		d.Exit(d.Do(ir.LtS, last, first), carried...)
		for _, at := range append(d.old.Exits(), body.Entry) {
			d.passed(at)
		}
		for _, v := range ops {
			d.op(v)
		}
		next := d.allAs(body.Params, body.Out)
		if d.old.Op == ir.For {
			next = append(next, d.DoInt(ir.Add, first, d.old.Aux))
		}
		return next
	}).Results
}

// countedByLane returns nil unless a lane leaves only at the top of a trip, once a counter that rises from lane to lane
// reaches an end that all share. Ops is the rest of the body.
func (d *divergent) countedByLane() (counter, end *ir.Value, ops []*ir.Value) {
	body, exits := d.old.Body(), d.old.Exits()
	switch {
	case d.old.Op == ir.For && len(exits) == 0 && d.uses[d.old.Final.ID] == 0:
		counter, end, ops = body.Index, d.old.End(), body.Ops
	case d.old.Op == ir.Loop && len(exits) == 1 && exits[0].Cond().Op == ir.LeS:
		at := slices.Index(body.Ops, exits[0])
		end, counter, ops = exits[0].Cond().Args[0], exits[0].Cond().Args[1], slices.Delete(slices.Clone(body.Ops), at, at+1)
		if !slices.Contains(body.Params, counter) || !ir.All(body.Ops[:at], (*ir.Value).IsPure) {
			return nil, nil, nil
		}
	default:
		return nil, nil, nil
	}
	if s := d.shapes[counter]; s.varying || s.stride <= 0 || !strideCannotOverflow(s.stride) || counter.Type.Kind != ir.I64 || !d.uniform(end) || body.Contains(end) {
		return nil, nil, nil
	}
	return counter, end, ops
}
