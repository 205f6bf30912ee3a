package arm64

import "github.com/lanes/lanes/gen/internal/ir"

// shareTransposes builds each Shuffle that takes one column of a square of registers from TRN1 and TRN2.
// Alone that costs no more than a move for each lane, and the columns of a transpose share most steps.
func shareTransposes(f *ir.Func) *ir.Func {
	structures, c := findStructures(f), ir.NewCopier(f)
	stored := map[*ir.Value]bool{}
	for store := range structures.stores {
		stored[store.Args[2]] = true
	}
	c.Visit = func(old *ir.Value) {
		_, loaded := structures.fields[old]
		if rows, at := columnOf(old); rows != nil && !loaded && !stored[old] {
			c.Pos = old.Pos
			c.Set(old, column(c.Builder, c.GetAll(rows), at))
			return
		}
		c.Copy(old)
	}
	return c.Run(f)
}

// columnOf returns the registers whose lane at makes up v, if there are four or more.
func columnOf(v *ir.Value) (rows []*ir.Value, at int) {
	if v.Op != ir.Shuffle || len(v.Args) < 4 || len(v.Args) != v.Type.Lanes || v.Type.Size() != vectorBytes {
		return nil, 0
	}
	lanes := lanesOf(v)
	for _, l := range lanes {
		if l.from == nil || l.from.Type != v.Type || l.at != lanes[0].at {
			return nil, 0
		}
		rows = append(rows, l.from)
	}
	return rows, lanes[0].at
}

// column returns a register in which the group of len(rows) lanes around lane at holds that lane of each row.
func column(b *ir.Builder, rows []*ir.Value, at int) *ir.Value {
	if len(rows) == 1 {
		return rows[0]
	}
	half, picks := len(rows)/2, make([]uint64, rows[0].Type.Lanes)
	for i := range picks {
		picks[i] = uint64(i/half%2*len(picks) + i&^half + at&half)
	}
	return b.Shuffle(picks, column(b, rows[:half], at), column(b, rows[half:], at))
}
