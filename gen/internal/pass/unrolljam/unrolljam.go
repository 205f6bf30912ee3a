// Package unrolljam is unroll-and-jam for the rows of a tile.
package unrolljam

import (
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
)

const (
	jammedRows      = 4
	jammedRegisters = 8   // of each value, over all the rows
	jammedSize      = 400 // operations in one row
	longSum         = 12  // float additions, one after another
)

// Run interleaves the vector code of several rows of items where each makes a long sum, as in a product of tiles.
// One row's sum then runs while another's waits, and a load that the rows have in common is made once.
func Run(f *ir.Func, t *target.Target) *ir.Func {
	rowsOf := func(v *ir.Value) int64 {
		if v.Mode != ir.Rows || v.ConstTrips() == 0 {
			return 1
		}
		return rowsToJam(v, t)
	}
	if !f.Body.Has(func(v *ir.Value) bool { return rowsOf(v) > 1 }) {
		return f
	}
	c := simplify.NewCopier(f)
	c.Visit = func(old *ir.Value) {
		n := rowsOf(old)
		if n == 1 {
			c.Copy(old)
			return
		}
		c.For(c.Get(old.Start()), c.Get(old.End()), n, nil, func(first *ir.Value, _ []*ir.Value) []*ir.Value {
			j := jam{Copier: c}
			for i := range n {
				j.rows = append(j.rows, row{old.Body().Index: c.DoInt(ir.Add, first, i)})
			}
			j.region(old.Body())
			return nil
		})
	}
	return simplify.Run(c.Run(f))
}

// rowsToJam returns how many trips of a loop over rows to take at once.
func rowsToJam(loop *ir.Value, t *target.Target) int64 {
	body, longest, widest, ownLoads := loop.Body(), 0, 1, 0
	chain, ofRow := map[*ir.Value]int{}, map[*ir.Value]bool{body.Index: true}
	unfit := body.Has(func(v *ir.Value) bool {
		for _, arg := range v.Args {
			chain[v], ofRow[v] = max(chain[v], chain[arg]), ofRow[v] || ofRow[arg]
		}
		if v.Op == ir.Load && v.Type.IsVector() && ofRow[v] {
			ownLoads++
		}
		if v.Type.Kind.IsFloat() {
			widest = max(widest, v.Type.Size())
		}
		if v.Type.IsVector() && (v.Op == ir.FAdd || v.Op == ir.FSub || v.Op == ir.FMA) {
			chain[v]++
			longest = max(longest, chain[v])
		}
		if v.Op != ir.For {
			return v.Regions != nil || v.Op == ir.Exit || v.Op == ir.Atomic
		}
		for _, param := range v.Body().Params {
			chain[param] = longSum
		}
		return body.Contains(v.Start()) || body.Contains(v.End())
	})
	n := int64(jammedRows)
	for n > 1 && (loop.ConstTrips()%n != 0 || int(n)*widest > jammedRegisters*t.VectorBytes*t.VectorRegisters/16) {
		n /= 2
	}
	// The rows of a stencil share loads too, but so far apart that they would be spilled.
	if unfit || longest < longSum || 2*ownLoads > longest || body.Size() > jammedSize {
		return 1
	}
	return n
}

// row holds one row's copies of the old values in the loop.
type row map[*ir.Value]*ir.Value

func (r row) set(old, values []*ir.Value) (rest []*ir.Value) {
	for k, v := range old {
		r[v] = values[k]
	}
	return values[len(old):]
}

type jam struct {
	*ir.Copier
	rows []row
}

// in returns the copies of old values in each of rows in turn.
func (j jam) in(old []*ir.Value, rows ...row) (values []*ir.Value) {
	for _, r := range rows {
		for _, v := range old {
			if own := r[v]; own != nil {
				values = append(values, own)
			} else {
				values = append(values, j.Get(v))
			}
		}
	}
	return values
}

// bind undoes in.
func (j jam) bind(old, values []*ir.Value) {
	for _, r := range j.rows {
		values = r.set(old, values)
	}
}

func (j jam) region(old *ir.Region) {
	j.Guards = nil // each row keeps its order, and so stays behind all that guarded it
	for _, v := range old.Ops {
		j.Pos = v.Pos
		if v.Op != ir.For {
			for _, r := range j.rows {
				r[v] = j.Like(v, v.Type, j.in(v.Args, r)...)
			}
			continue
		}
		j.bind(v.Results, j.Rebuild(v, j.in(v.Carried(), j.rows...), func(carried []*ir.Value) []*ir.Value {
			j.bind(v.Body().Params, carried)
			j.region(v.Body())
			return j.in(v.Body().Out, j.rows...)
		}).Results)
	}
}
