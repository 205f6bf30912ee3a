package regalloc

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/mach"
)

// placeStores stores a value once, where it is defined, if that is cheaper than at each eviction.
func (a *allocator) placeStores() {
	dropped := map[*mach.Instr]bool{}
	after, atStart := map[*mach.Instr][]*mach.Instr{}, map[*mach.Block][]*mach.Instr{}
	for r := range a.values {
		v := &a.values[r]
		if len(v.stores) == 0 || v.stored < v.block.Weight || v.stored == v.block.Weight && len(v.stores) == 1 {
			continue
		}
		for _, store := range v.stores {
			dropped[store] = true
		}
		store := mach.NewMove(mach.In(v.born, v.Size), v.memory())
		if v.after != nil {
			after[v.after] = append(after[v.after], store)
		} else {
			atStart[v.block] = append(atStart[v.block], store)
		}
	}
	for _, block := range a.Blocks {
		instrs := atStart[block]
		for _, in := range block.Instrs {
			if !dropped[in] {
				instrs = append(append(instrs, in), after[in]...)
			}
		}
		block.Instrs = instrs
	}
}

// assignSlots gives each web that is ever in memory its offset. Webs that are far apart share one.
func (a *allocator) assignSlots() {
	var operands []*mach.Operand
	lives := map[int64]span{}
	for _, block := range a.Blocks {
		for _, in := range block.Instrs {
			for i := range in.Operands {
				if o := &in.Operands[i]; o.Area == mach.Slots {
					operands = append(operands, o)
					if _, known := lives[o.Imm]; !known {
						lives[o.Imm] = a.slotLife(a.webs[o.Imm])
					}
				}
			}
		}
	}
	offsets := a.pack(lives)
	for _, o := range operands {
		o.Imm = offsets[o.Imm]
	}
	for _, block := range a.Blocks {
		for _, in := range block.Instrs {
			for i := range in.Held {
				slot := &in.Held[i].Slot
				if offset, used := offsets[slot.Imm]; used && slot.Kind != mach.None {
					slot.Imm = offset
				} else {
					*slot = mach.Operand{}
				}
			}
		}
	}
}

// slotLife includes the edges on which a parameter's slot is written.
func (a *allocator) slotLife(w *web) span {
	life := span{w.spans[0].from, w.spans[len(w.spans)-1].to}
	for _, v := range w.members {
		if v.after != nil {
			continue
		}
		for _, pred := range v.block.Preds {
			end := a.starts[pred.Index+1]
			life = span{min(life.from, end-2), max(life.to, end)}
		}
	}
	return life
}

// maxReused bounds the search for a free slot to the newest ones.
const maxReused = 2048

func (a *allocator) pack(lives map[int64]span) map[int64]int64 {
	type slot struct {
		mach.Operand
		until int
	}
	var order []int64
	for id := range lives {
		order = append(order, id)
	}
	slices.Sort(order)
	slices.SortStableFunc(order, func(x, y int64) int { return lives[x].from - lives[y].from })
	var slots []slot
	offsets := map[int64]int64{}
	for _, id := range order {
		life, size := lives[id], a.webs[id].size
		i := slices.IndexFunc(slots, func(s slot) bool { return s.Size == size && s.until < life.from })
		if i < 0 {
			slots = append(slots[max(0, len(slots)-maxReused):], slot{Operand: a.Frame.Allocate(mach.Slots, size)})
			i = len(slots) - 1
		}
		slots[i].until, offsets[id] = life.to, slots[i].Imm
	}
	return offsets
}
