package emit

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// unmaskedPrefix makes the first iterations of an item's loop such as for j := lane; j < n; j += 32: those in which no lane leaves,
// which need no mask of their own. It takes the values of d.params, has rest make any other iterations, and returns the loop's Defs.
func (d *divergent) unmaskedPrefix(values []*ir.Value, rest func(values []*ir.Value) []*ir.Value) []*ir.Value {
	counter, end, ops := d.plan.CountedByLane(d.old)
	if counter == nil || d.plan.Loop == nil || d.plan.Loop.Mode != ir.Items || d.trial != nil || d.old.Body().Has((*ir.Value).IsLoop) {
		return rest(values)
	}
	body := d.old.Body()
	values = d.Loop(values, func(carried []*ir.Value) []*ir.Value {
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
	if d.old.Op == ir.Loop && !slices.Equal(d.old.Exits()[0].Carried(), body.Params) {
		return rest(values)
	}
	// If the step divides the length, all lanes are past the end now.
	d.bind(d.params, values)
	first, last := d.lane(counter, 0), d.lane(counter, d.lanes-1)
	return d.If(d.Do(ir.And, d.Do(ir.LeS, d.Get(end), first), d.Do(ir.LeS, first, last)), func() (defs []*ir.Value) {
		for _, param := range d.params {
			defs = append(defs, d.vector(param))
		}
		return defs
	}, func() []*ir.Value { return rest(values) })
}
