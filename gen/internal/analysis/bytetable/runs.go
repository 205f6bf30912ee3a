package bytetable

import "github.com/lanes/lanes/gen/internal/ir"

// runs is an alphabet of a few long runs of consecutive bytes, followed by any few others. What is added to the index is
//
//	offsets[max(i-last, 0) + the number of ends below i]
type runs struct {
	ends    []int // of the long runs but the last
	last    int   // the end of that
	offsets line
}

// runsOf returns the formula with the fewest long runs. Its comparisons are signed, so it is for up to 128 entries.
func runsOf(entries []uint64) []Formula {
	if len(entries) > 128 {
		return nil
	}
	offset := func(i int) cell { return cell(byte(entries[i] - uint64(i))) }
	var r runs
	for ; len(r.ends) < Side; r.last++ {
		if r.last+1 < len(entries) && offset(r.last+1) == offset(r.last) {
			continue
		}
		if len(r.ends)+len(entries)-r.last > Side {
			r.offsets[len(r.ends)], r.ends = offset(r.last), append(r.ends, r.last)
			continue
		}
		for i := r.last; i < len(entries); i++ {
			r.offsets[len(r.ends)+i-r.last] = offset(i)
		}
		return []Formula{r}
	}
	return nil
}

func (r runs) Instructions() int { return 3 + 2*len(r.ends) }

func (r runs) Build(b *ir.Builder, index *ir.Value) *ir.Value {
	slot := b.DoInt(ir.SubSatU, index, int64(r.last))
	for _, end := range r.ends {
		slot = b.Do(ir.Sub, slot, b.Convert(ir.SExt, ir.I8, b.Do(ir.LtS, b.Const(index.Type, int64(end)), index)))
	}
	return b.Do(ir.Add, index, r.offsets.at(b, b.DoInt(ir.And, slot, NibbleOrNone)))
}
