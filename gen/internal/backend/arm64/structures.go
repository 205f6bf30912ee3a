package arm64

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
)

// structures records where adjacent Loads or Stores and their Shuffles amount to LD2 to LD4 or ST2 to ST4.
type structures struct {
	loads  map[*ir.Value]*structureAccess // by the Load that comes last
	fields map[*ir.Value]field            // by Shuffle
	stores map[*ir.Value]*structureAccess // by Store; nil for all but the one that comes last
}

type structureAccess struct {
	first  *ir.Value // the access at the lowest address
	kind   ir.Kind
	values []*ir.Value    // that are stored
	regs   []mach.Operand // that are loaded
}

type field struct {
	access *structureAccess
	index  int
}

// lane is one lane of a vector.
type lane struct {
	from *ir.Value
	at   int
}

// lanesOf returns what a Shuffle picks. A zero or an unspecified lane has no source.
func lanesOf(shuffle *ir.Value) []lane {
	var all []lane
	for _, arg := range shuffle.Args {
		for at := range arg.Type.Lanes {
			all = append(all, lane{arg, at})
		}
	}
	lanes := make([]lane, len(shuffle.Table))
	for i, pick := range shuffle.Table {
		if pick < ir.AnyLane {
			lanes[i] = all[pick]
		}
	}
	return lanes
}

func findStructures(f *ir.Func) *structures {
	s := &structures{map[*ir.Value]*structureAccess{}, map[*ir.Value]field{}, map[*ir.Value]*structureAccess{}}
	epochs, epoch := map[*ir.Value]int{}, 0
	var run []*ir.Value // Stores with no other access between them
	f.Body.Walk(func(v *ir.Value) {
		if v.Op.HasEffect() || len(v.Regions) > 0 {
			epoch++
		}
		epochs[v] = epoch
		switch {
		case v.Op == ir.Shuffle:
			s.findLoad(v, epochs)
		case v.Op == ir.Store:
			run = append(run, v)
			for n := 2; n <= min(4, len(run)); n++ {
				if s.findStore(slices.Clone(run[len(run)-n:])) {
					run = nil
				}
			}
		case !v.IsPure():
			run = nil
		}
	})
	return s
}

func byAddress(x, y *ir.Value) int { return int(addressOf(x) - addressOf(y)) }

func addressOf(access *ir.Value) int64 {
	offset, _ := access.Args[1].Int()
	return offset + access.Aux
}

// adjacent sorts accesses, and reports whether they are all op and cover whole registers one after the other.
func adjacent(accesses []*ir.Value, op ir.Op) bool {
	if slices.ContainsFunc(accesses, func(v *ir.Value) bool { return v.Op != op || v.Accessed().Size() != vectorBytes }) {
		return false
	}
	slices.SortFunc(accesses, byAddress)
	first := accesses[0]
	for i, v := range accesses {
		sameIndex := v.Args[1] == first.Args[1] || v.Args[1].Op == ir.Const && first.Args[1].Op == ir.Const
		if v.Region != first.Region || v.Args[0] != first.Args[0] || !sameIndex || byAddress(v, first) != i*vectorBytes {
			return false
		}
	}
	return true
}

func (s *structures) findLoad(shuffle *ir.Value, epochs map[*ir.Value]int) {
	loads, n := slices.Clone(shuffle.Args), len(shuffle.Args)
	if n < 2 || n > 4 || shuffle.Type.Size() != vectorBytes || !adjacent(loads, ir.Load) {
		return
	}
	lanes := lanesOf(shuffle)
	index := lanes[0].at
	for i, l := range lanes {
		if at := i*n + index; index >= n || l != (lane{loads[at/len(lanes)], at % len(lanes)}) || epochs[l.from] != epochs[loads[0]] {
			return
		}
	}
	last := slices.MaxFunc(loads, func(x, y *ir.Value) int { return x.ID - y.ID })
	if s.loads[last] == nil {
		s.loads[last] = &structureAccess{first: loads[0], kind: shuffle.Type.Kind, regs: make([]mach.Operand, n)}
	}
	if access := s.loads[last]; access.first == loads[0] {
		s.fields[shuffle] = field{access, index}
	}
}

// findStore takes Stores in the order of the program.
func (s *structures) findStore(stores []*ir.Value) bool {
	last, n := stores[len(stores)-1], len(stores)
	if !adjacent(stores, ir.Store) {
		return false
	}
	var lanes []lane
	for _, store := range stores {
		if x := store.Args[2]; x.Op != ir.Shuffle || x.Type != last.Args[2].Type {
			return false
		}
		lanes = append(lanes, lanesOf(store.Args[2])...)
	}
	access := &structureAccess{first: stores[0], kind: last.Args[2].Type.Kind}
	for index := range n {
		from := fieldOf(lanes, index, n, last.Args[2].Type)
		if from == nil {
			return false
		}
		access.values = append(access.values, from)
	}
	for _, store := range stores {
		s.stores[store] = nil
	}
	s.stores[last] = access
	return true
}

// fieldOf returns the vector whose lanes are every nth of lanes from index on, or nil.
func fieldOf(lanes []lane, index, n int, t ir.Type) *ir.Value {
	from, constant := lanes[index].from, mach.Synthetic(ir.Const, t)
	inPlace := from != nil && from.Type == t
	for i := range t.Lanes {
		l := lanes[i*n+index]
		inPlace = inPlace && l.from == from && (l.at == i || from.Op == ir.Splat)
		switch {
		case l.from == nil:
			constant.Table = append(constant.Table, 0)
		case l.from.Op == ir.Const:
			constant.Table = append(constant.Table, l.from.Table[l.at])
		}
	}
	if len(constant.Table) == t.Lanes {
		return constant
	}
	return choose(inPlace, from, nil)
}

func (s *selector) loadStructures(access *structureAccess) {
	for i := range access.regs {
		access.regs[i] = s.newVector()
	}
	name := arranged(fmt.Sprint("ld", len(access.regs)), access.kind, true)
	s.emit(name, append(consecutive(slices.Clone(access.regs)), s.bare(access.first))...)
	s.Separate()
}

func (s *selector) storeStructures(access *structureAccess) {
	if access == nil {
		return
	}
	var regs []mach.Operand
	for _, v := range access.values {
		regs = append(regs, s.Reg(v))
	}
	s.emit(arranged(fmt.Sprint("st", len(regs)), access.kind, true), append(consecutive(regs), s.bare(access.first))...)
}
