package peel

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// carriedKey is a key while its two loops are built.
type carriedKey struct {
	*key
	known, value, lastOffered cell
	// beside holds, for the index and each choice on the way to its next value, the key that goes with it.
	beside map[*ir.Value]*ir.Value
	onWay  map[*ir.Value]bool
}

func carryKeys(h *handover, found []*key) {
	var keys []*carriedKey
	var facts []fact
	for _, k := range found {
		c := &carriedKey{k, h.cell(ir.Bool.Scalar()), h.cell(k.held.Type), h.cell(k.held.Type), map[*ir.Value]*ir.Value{}, map[*ir.Value]bool{}}
		c.markWay(next(k.index))
		keys = append(keys, c)
		facts = append(append(facts, k.facts...), func(*handover) *ir.Value { return c.known.get() })
	}
	h.build(facts, func() []*ir.Value { return learningTrip(h, keys) }, func() []*ir.Value { return carryingTrip(h, keys) })
}

func (k *carriedKey) markWay(v *ir.Value) {
	if v != k.candidate && !k.onWay[v] {
		k.onWay[v] = true
		for _, choice := range ir.Choices(v) {
			k.markWay(choice)
		}
	}
}

// learningTrip is the source's trip, and notes each key that it compares.
func learningTrip(h *handover, keys []*carriedKey) []*ir.Value {
	out := h.copyBody(func(old *ir.Value) {
		h.Copy(old)
		for _, k := range keys {
			if old == k.test {
				k.known.set(h.Bool(true))
				k.value.set(h.Get(k.held))
				k.lastOffered.set(h.Get(k.offered))
			}
		}
	})
	for _, k := range keys {
		stays := h.Do(ir.Eq, h.Get(next(k.index)), h.Get(k.index))
		k.value.set(h.Do(ir.Select, stays, k.value.get(), k.lastOffered.get()))
	}
	return out
}

// carryingTrip chooses each key wherever the source chooses its index.
func carryingTrip(h *handover, keys []*carriedKey) []*ir.Value {
	for _, k := range keys {
		k.beside[k.index] = k.value.get()
	}
	out := h.copyBody(func(old *ir.Value) {
		if i := slices.IndexFunc(keys, func(k *carriedKey) bool { return k.held == old }); i >= 0 {
			h.Set(old, keys[i].beside[keys[i].index])
			return
		}
		switch {
		case old.Op == ir.If:
			carryThrough(h, old, keys)
		case !slices.ContainsFunc(keys, func(k *carriedKey) bool { return slices.Contains(k.checks, old) }):
			h.Copy(old)
		}
		for _, k := range keys {
			if old.Op == ir.Select && k.onWay[old] {
				k.beside[old] = h.Do(ir.Select, h.Get(old.Args[0]), k.of(h, old.Args[1]), k.of(h, old.Args[2]))
			}
		}
	})
	for _, k := range keys {
		k.value.set(k.beside[next(k.index)])
	}
	return out
}

// of returns the key that goes with one of the old values that the index may take.
func (k *carriedKey) of(h *handover, index *ir.Value) *ir.Value {
	if index == k.candidate {
		return h.Get(k.offered)
	}
	return k.beside[index]
}

// carryThrough copies an If, with a key after its results for each of them that is an index.
func carryThrough(h *handover, old *ir.Value, keys []*carriedKey) {
	eachIndex := func(visit func(k *carriedKey, result int)) {
		for _, k := range keys {
			for j, result := range old.Results {
				if k.onWay[result] {
					visit(k, j)
				}
			}
		}
	}
	arm := func(r *ir.Region) *ir.Region {
		return h.Mirror(r, func() []*ir.Value {
			out := h.Inline(r)
			eachIndex(func(k *carriedKey, j int) { out = append(out, k.of(h, r.Out[j])) })
			return out
		})
	}
	results := h.IfOf(h.Get(old.Cond()), arm(old.Regions[0]), arm(old.Regions[1])).Results
	h.SetAll(old.Results, results)
	more := results[len(old.Results):]
	eachIndex(func(k *carriedKey, j int) { k.beside[old.Results[j]], more = more[0], more[1:] })
}
