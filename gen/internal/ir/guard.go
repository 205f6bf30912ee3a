package ir

import "slices"

// Guard names a point that control must have passed for an operation to be safe. Verify rejects
// an operation that does not come after that point, or that runs in a lane which did not pass it.
type Guard struct {
	// At is a check that held, an Exit that was not taken, an If or a loop that ended without
	// a panic, or the Entry of a region. That of a For stands for all the Fors around it too.
	At *Value
	// All widens the guard from what At itself tests to all that holds just after it.
	All bool
	// Lanes, if set, is a mask of the only lanes that passed. Only vectorize sets it, and a copy drops it.
	Lanes *Value
}

// Guards is a set of guards, which together make an operation safe. It is never changed in place.
type Guards []Guard

// With returns the union of two sets.
func (gs Guards) With(more Guards) Guards {
	gs = slices.Clip(gs)
	for _, g := range more {
		if !slices.Contains(gs, g) {
			gs = append(gs, g)
		}
	}
	return gs
}

// In returns gs as guards that only the lanes of mask passed. A nil mask has every lane.
func (gs Guards) In(mask *Value) Guards {
	gs = slices.Clone(gs)
	for i := range gs {
		gs[i].Lanes = mask
	}
	return gs
}

// NeedsGuard reports whether v can fault unless something makes it safe.
func (v *Value) NeedsGuard() bool {
	return v.Op.Reads() || v.Op.Writes() || v.Op == Implied || v.Op.IsDivision() && !v.IsPure()
}

// mayGuard reports whether a Guard may name operation v.
func (v *Value) mayGuard() bool {
	return v.Op.IsCheck() || v.Op == Exit || v.Op == Panic || v.Regions != nil
}

// IsCheck reports whether op is a Check, or one of the two that hoisting makes of it.
func (op Op) IsCheck() bool { return op == Check || op == Precheck || op == Implied }

// Passed returns the guard of what v itself tests.
func (v *Value) Passed() Guards { return Guards{{At: v}} }

// After returns the guard of all that holds just after an If or a loop, or on entry to a region.
func (v *Value) After() Guards {
	if v.Op == Entry {
		return Guards{{At: v, All: true}}
	}
	return Guards{{At: v.latest, All: true}}
}

// OuterGuards returns the guards, of ops and of the operations in them, that name a point outside ops.
func OuterGuards(ops []*Value) (outer []Guard) {
	inner := map[*Value]bool{}
	for _, op := range ops {
		op.Has(func(v *Value) bool {
			for _, g := range v.Guards {
				if !inner[g.At] {
					outer = append(outer, g)
				}
			}
			inner[v] = true
			for _, r := range v.Regions {
				inner[r.Entry] = true
			}
			return false
		})
	}
	return outer
}

// Here returns the guard of all that holds where the next operation goes. It is safe for anything that is safe there.
func (b *Builder) Here() Guards { return Guards{{At: b.region.latest, All: true}} }

// InBounds returns the guard that each counter in scope is below its end, on which ranges rest.
func (b *Builder) InBounds() Guards {
	r := b.region
	for r.Index == nil && r.Parent != nil {
		r = r.Parent
	}
	return r.Entry.Passed()
}

// Guarded returns what add adds, with guards on each operation that needs them.
func (b *Builder) Guarded(guards Guards, add func() *Value) *Value {
	outer := b.Guards
	b.Guards = guards
	v := add()
	b.Guards = outer
	return v
}

// noteGuard keeps up what Here returns in r, to which v has been added.
func (r *Region) noteGuard(v *Value) {
	panics := v.Op.IsCheck() || v.Op == Panic || slices.ContainsFunc(v.Regions, func(inner *Region) bool { return inner.panics })
	if panics || v.Op == Exit {
		r.latest = v
	}
	r.panics, v.latest = r.panics || panics, r.latest
}

// handover is what stands, in a new function, for the two guards that can name an old value.
type handover struct{ own, all Guards }

// Hand gives the operations that old guards to other guards, which imply what old tests.
// Unless a visit calls it, they get all that holds after the visit.
func (c *Copier) Hand(old *Value, to Guards) { c.handed[old] = handover{to, c.Here()} }

// HandAll is Hand that also says what holds just after old.
func (c *Copier) HandAll(old *Value, own, all Guards) { c.handed[old] = handover{own, all} }

// GuardsOf returns the copies of old's guards. One that has no copy stays as it is, for Verify to reject.
func (c *Copier) GuardsOf(old *Value) Guards {
	if !old.NeedsGuard() {
		return nil
	}
	guards := slices.Clip(c.Assumed)
	for _, g := range old.Guards {
		switch h := c.handed[g.At]; {
		case h.all == nil:
			guards = append(guards, g)
		case g.All:
			guards = append(guards, h.all...)
		default:
			guards = append(guards, h.own...)
		}
	}
	return distinct(guards)
}

// distinct returns the first of each guard in list. It takes linear time, since a hoisted check may name hundreds.
func distinct(list []Guard) Guards {
	if len(list) <= 16 {
		return Guards(nil).With(list)
	}
	seen := make(map[Guard]bool, len(list))
	return slices.DeleteFunc(slices.Clone(list), func(g Guard) bool {
		repeated := seen[g]
		seen[g] = true
		return repeated
	})
}
