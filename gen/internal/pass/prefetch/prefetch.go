// Package prefetch adds software prefetches to work-group kernels and parallel loops.
package prefetch

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/analysis/alias"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

const (
	cacheLine  = 64
	linesAhead = 64 // of a row of groups, which is about what memory delivers in the time that one line takes
	maxRecent  = 16 // bounds the search for an earlier request for the same line
)

// Run asks for the global memory that the next group in X will access, since the same worker mostly runs that one
// next. A group loads, computes and stores in turn, and in two dimensions it takes a line or two from each of many
// rows; hardware keeps up with neither. The requests are spread over the work, as a core can have only so many open.
func Run(f *ir.Func) *ir.Func {
	if f.Kernel == nil || !f.Kernel.Groups {
		return f
	}
	all := requests{}
	f.Body.Walk(all.add)
	if len(all) == 0 {
		return f
	}
	due := map[*ir.Value][]request{}
	for r, own := range all {
		spread(r, own, due)
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		for _, q := range due[old] {
			m := motion{c, q.sweep, map[*ir.Value]*ir.Value{}, map[*ir.Value]*ir.Value{}}
			bursts := int64(1)
			if old.Region.Loop() == nil {
				bursts = int64(min(4, max(1, linesAhead/len(all[old.Region]))))
			} else if q.Region != old.Region {
				m.values[q.Region.Index] = c.Get(old.Region.Index)
			}
			c.Op(ir.Prefetch, ir.Type{}, c.Get(q.Args[0].Root()), c.DoInt(ir.Add, m.ahead(q.Args[1], bursts), q.within))
		}
		c.Copy(old)
	}
	return ir.Prune(c.Run(f))
}

// request is for one line of what an access will touch in a later burst.
type request struct {
	alias.Access
	within int64
	sweep  *ir.Value
}

// requests holds those that each region makes.
type requests map[*ir.Region][]request

func (all requests) add(v *ir.Value) {
	if v.Op != ir.Load && v.Op != ir.Store || v.Accessed().Size() < cacheLine/2 || !alias.IsGlobal(v.Args[0]) || v.Args[0].Root().Op != ir.Param {
		return
	}
	sweep, ok := burstOf(v)
	if !ok {
		return
	}
	if linear, moves := isLinear(v.Args[1], sweep); !linear || !moves {
		return
	}
	r, access := all.earliest(v.Region), alias.AccessOf(v)
	for within := int64(0); within < int64(v.Accessed().Size()); within += cacheLine {
		if !slices.ContainsFunc(all[r][max(0, len(all[r])-maxRecent):], func(q request) bool {
			d, known := access.Distance(q.Access)
			return known && max(d+within-q.within, q.within-d-within) < cacheLine
		}) {
			all[r] = append(all[r], request{access, within, sweep})
		}
	}
}

// earliest returns the first loop over the same rows as r that makes requests, or else r. The lines to be stored are
// best asked for there, while the loads keep the core waiting anyway.
func (all requests) earliest(r *ir.Region) *ir.Region {
	if loop := r.Owner; loop != nil && loop.Mode == ir.Rows {
		for _, v := range loop.Region.Ops[:slices.Index(loop.Region.Ops, loop)] {
			if v.Mode == ir.Rows && slices.Equal(v.Args, loop.Args) && all[v.Body()] != nil {
				return v.Body()
			}
		}
	}
	return r
}

// spread notes in due the operation of r that each request goes before.
func spread(r *ir.Region, own []request, due map[*ir.Value][]request) {
	total, done, made := 1, 0, 0
	for _, v := range r.Ops[:len(r.Ops)-1] {
		total += workOf(v)
	}
	for _, v := range r.Ops {
		upTo := 1 + done*len(own)/total
		done += workOf(v)
		if v == r.Ops[len(r.Ops)-1] {
			upTo = len(own)
		}
		due[v], made = own[made:upTo], upTo
	}
}

// workOf estimates the time that v takes, in bytes of vectors.
func workOf(v *ir.Value) (work int) {
	for _, r := range v.Regions {
		for _, inner := range r.Ops {
			work += workOf(inner) * int(min(max(v.ConstTrips(), 1), cacheLine))
		}
	}
	return min(work+v.Accessed().Size(), maxBurst*cacheLine)
}
