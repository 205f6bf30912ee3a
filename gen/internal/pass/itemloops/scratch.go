package itemloops

import (
	"unsafe"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/groupframe"
)

const (
	// slotGap precedes each array. It keeps arrays from sharing cache sets, and holds an exclusive scan's first element.
	slotGap    = 64
	maxScratch = 64 << 20
)

var layout groupframe.Frame

func (s *splitter) boxField(k ir.Kind, offset uintptr) *ir.Value {
	return s.OpAux(ir.BoxField, k.Scalar(), int64(offset))
}

func sizeOffset(dim int) uintptr {
	return unsafe.Offsetof(layout.Size) + uintptr(dim)*unsafe.Sizeof(layout.Size[0])
}

func (s *splitter) boxSize(dim int) *ir.Value { return s.boxField(ir.I64, sizeOffset(dim)) }

// members returns the number of items that s runs.
func (s *splitter) members() *ir.Value {
	if s.sub != nil {
		return s.sub.size
	}
	return s.boxItems()
}

func (s *splitter) mostMembers() int64 {
	if s.sub != nil {
		return subGroup
	}
	return groupframe.MaxItems
}

func (s *splitter) boxItems() *ir.Value {
	return s.Do(ir.Mul, s.Do(ir.Mul, s.boxSize(2), s.boxSize(1)), s.boxSize(0))
}

func (s *splitter) scratch() *ir.Value { return s.boxField(ir.Ptr, groupframe.ScratchOffset) }

func (s *splitter) arenaOffset() *ir.Value {
	if s.Func.Kernel.Arenas != ir.ArenaPerItem {
		return s.Int(0)
	}
	return s.Do(ir.Mul, s.item.linear, s.boxField(ir.I64, unsafe.Offsetof(layout.PrivateStride)))
}

func (s *splitter) zeroLocalMemory(f *ir.Func) {
	zero := func(offset uintptr, bytes *ir.Value) {
		if f.Body.Has(func(v *ir.Value) bool { return v.Op == ir.BoxField && v.Aux == int64(offset) }) {
			s.For(s.Int(0), bytes, 1, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
				s.Store(s.boxField(ir.Ptr, offset), i, s.Const(ir.I8.Scalar(), 0))
				return nil
			}).Mode = ir.Bulk
		}
	}
	// Whole lines need no tail.
	s.Func.Kernel.LocalBytes += -f.Kernel.LocalBytes & (slotGap - 1)
	zero(groupframe.LocalOffset, s.Int(int64(s.Func.Kernel.LocalBytes)))
	zero(groupframe.DynamicOffset, s.boxField(ir.I64, unsafe.Offsetof(layout.DynamicSize)))
}

// newSlot reserves an array with an element of size bytes for each item.
func (s *splitter) newSlot(size int64) int64 {
	kernel, items := s.Func.Kernel, s.mostMembers()
	slot := int64(kernel.ScratchBytes) + slotGap
	if slot+size*items > maxScratch {
		panic(ir.Errorf(s.Pos, "each item keeps more than %d KiB across barriers; use local memory or a private arena", maxScratch/groupframe.MaxItems>>10))
	}
	kernel.ScratchBytes = int(slot+size*items+slotGap-1) &^ (slotGap - 1)
	return slot
}

// slotOf returns v's array. A loop's next value goes straight to its parameter's, if that is needed no more.
func (s *splitter) slotOf(v *ir.Value) int64 {
	if slot, ok := s.slots[v]; ok {
		return slot
	}
	switch param := s.successor[v]; {
	case v.Op == ir.Alloca:
		s.slots[v] = s.newSlot(v.Aux)
	case v.Type.Kind == ir.Ptr:
		panic(ir.Errorf(v.Pos, "a slice or pointer that each item chooses cannot cross a barrier; keep its index and choose it again afterwards"))
	case param != nil && param.Region == v.Region && s.isFree(param) && v.Op != ir.Param && !v.Definer().Has(s.endsSegment):
		s.slots[v] = s.slots[param]
	default:
		s.slots[v] = s.newSlot(int64(v.Type.Size()))
	}
	return s.slots[v]
}

// isFree reports whether nothing is left to read v's array.
func (s *splitter) isFree(v *ir.Value) bool {
	tenant := s.tenant[s.slots[v]]
	return s.unmet[v.ID] == 0 && (tenant == nil || s.unmet[tenant.ID] == 0)
}

// coalesce gives each result of a branch the array of a value that an arm passes on, if that is needed no more
// after the branch. Such an arm then copies nothing. An arm writes its results last, so it may read the value until then.
// It returns the new tenants, which move in once the branch is over.
func (s *splitter) coalesce(branch *ir.Value) map[int64]*ir.Value {
	tenants := map[int64]*ir.Value{}
	for _, r := range branch.Regions {
		s.countUses(r, -1)
		defer s.countUses(r, 1)
	}
	for _, result := range branch.Results {
		for _, v := range passedOn(result) {
			slot, kept := s.slots[v]
			if kept && slot >= s.ownSlots && s.varying[result] && s.varying[v] && v.Region.Loop() == branch.Region.Loop() &&
				v.Region.Depth <= branch.Region.Depth && s.isFree(v) && tenants[slot] == nil {
				s.slots[result], tenants[slot] = slot, result
				break
			}
		}
	}
	return tenants
}

// passedOn returns the values that the result of a branch may be, also through the branches in its arms.
func passedOn(result *ir.Value) (values []*ir.Value) {
	for _, v := range ir.Choices(result) {
		values = append(values, v)
		if v.Op == ir.Result && v.Region.Owner == result.Owner {
			values = append(values, passedOn(v)...)
		}
	}
	return values
}

func (s *splitter) countUses(r *ir.Region, by int) {
	count := func(used *ir.Value) { s.unmet[used.ID] += by }
	for _, v := range r.Ops {
		v.EachUse(count)
	}
	for _, out := range r.Out {
		count(out)
	}
}

func (s *splitter) element(slot int64, index *ir.Value, size int64) *ir.Value {
	return s.DoInt(ir.Add, s.DoInt(ir.Mul, index, size), slot)
}

// stored returns the type in which a t is kept: Bools are bytes.
func stored(t ir.Type) ir.Type {
	if t.Kind == ir.Bool {
		return t.With(ir.I8)
	}
	return t
}

func (s *splitter) loadElement(t ir.Type, slot int64, index *ir.Value) *ir.Value {
	v := s.Load(stored(t), s.scratch(), s.element(slot, index, int64(t.Size())))
	if t.Kind == ir.Bool {
		return s.DoInt(ir.Ne, v, 0)
	}
	return v
}

func (s *splitter) storeElement(slot int64, index, v *ir.Value) {
	s.Store(s.scratch(), s.element(slot, index, int64(v.Type.Size())), s.Convert(ir.SExt, stored(v.Type).Kind, v))
}
