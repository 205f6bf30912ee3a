package selfcheck

import (
	"slices"

	"github.com/lanes/lanes/internal/groupframe"
)

// recipe is all that decides an input.
type recipe struct {
	n       int64    // the usual length
	choices []choice // by node
	frame   groupframe.Frame
}

// choice is a recipe's part for one node.
type choice struct {
	seed uint64

	// Of a single integer.
	value int64

	// Of other numbers.
	style       style
	limit       int64
	outlier     int64 // the element that is wild, or -1
	rarity      int64 // unless it is 0, one in so many is wild too
	outlierSeed uint64
	unread      int64 // unless it is 0, all elements from this one on are wild

	// Of a reference.
	isNil         bool
	length, spare int64
	ragged        bool // where there are many, each has a length up to length
	grown         bool // by a repair, maybe further than it needed
	uneven        bool // has not the usual length, on purpose

	// Of a node that mayOverlap.
	shared bool
	offset int64 // in the shared buffer
}

func (r *recipe) clone() *recipe {
	other := *r
	other.choices = slices.Clone(r.choices)
	return &other
}

// firstLengths has short and long ones in turn, so that a check that can afford few inputs sees both.
// A vector loop takes 2 to 256 lanes.
var firstLengths = []int64{3, 37, 70, 0, 133, 19, 1, 64, 275, 8, 33, 16, 5, 40, 31, 0, 65, 9, 128, 15, 2, 7, 530, 32}

const (
	maxLength      = 4200 // of a recipe as it is drawn
	leastThreshold = 16
	maxRows        = 20 // of the shorter dimension of a slice of slices
)

// theme is what a round is about.
type theme int

const (
	ordinary theme = iota
	voids
	overlaps
	themes
)

func (s *search) theme() theme { return theme(s.round) % themes }

// drawLength returns the usual length for a round.
func (s *search) drawLength() int64 {
	d := &s.dice
	n := int64(2)<<d.below(8) + oneOf[int64](d, -1, 0, 1, d.below(32))
	switch {
	case s.round%5 == 4 && len(s.constants.lengths) > 0:
		n = oneOf(d, s.constants.lengths...) + oneOf[int64](d, -1, 0, 1, 5)
	case s.round < len(firstLengths):
		n = firstLengths[s.round]
	case d.oneIn(4):
		n = d.below(100)
	}
	if n > s.longest {
		return s.longest - d.below(s.longest/2)
	}
	return n
}

// draw returns the recipe with which a round starts.
func (s *search) draw() *recipe {
	d := &s.dice
	r := &recipe{n: s.drawLength(), choices: make([]choice, len(s.nodes))}
	if s.prepared.Kernel != nil {
		r.frame = s.drawFrame(r.n)
		r.n = volume(r.frame.GlobalRange)
	}
	// Slices that hold the same, but for an outlier, get comparisons past their first elements.
	common, alike, uneven := s.drawNumbers(r), d.oneIn(4), s.theme() != voids && d.oneIn(3)
	for _, n := range s.nodes {
		ch := s.drawNumbers(r)
		if alike {
			ch.style, ch.seed = common.style, common.seed
		}
		switch {
		case n.isSize():
			ch.value = s.drawSize(r, n)
		case n.form == number && !n.repeated:
			ch.style, ch.outlier = oneOf(d, indices, signs, small, familiar, noise, wild), -1
		case n.form == pointer:
			ch.isNil = d.oneIn(12)
		case n.hasLength():
			s.drawSlice(r, n, &ch, uneven)
		}
		s.lessons[n.id].apply(d, r.n, &ch)
		r.choices[n.id] = ch
	}
	if r.n > maxRows && either(s.crowded, !d.oneIn(8), d.oneIn(2)) {
		s.thin(r)
	}
	switch s.theme() {
	case voids:
		s.drawVoid(r)
	case overlaps:
		s.drawOverlap(r)
	}
	return r
}

// drawVoid makes one slice empty, one pointer nil or one size 0, each in its turn.
func (s *search) drawVoid(r *recipe) {
	candidates := slices.DeleteFunc(slices.Clone(s.nodes), func(n *node) bool { return !n.hasLength() && !n.isSize() && n.form != pointer })
	if len(candidates) < 2 || s.round > 6*len(candidates) && !s.dice.oneIn(4) {
		return
	}
	// The first parameter is mostly what a loop ranges over, so it comes last.
	ch := &r.choices[candidates[len(candidates)-1-s.round/int(themes)%len(candidates)].id]
	ch.length, ch.spare, ch.value, ch.uneven, ch.isNil = 0, 0, 0, true, !s.dice.oneIn(4)
}

func (s *search) drawNumbers(r *recipe) choice {
	d := &s.dice
	ch := choice{seed: d.next(), style: style(d.below(int64(styles))), limit: r.n, outlier: -1, outlierSeed: d.next()}
	switch d.below(6) {
	case 0:
		ch.outlier = d.below(r.n)
	case 1:
		ch.outlier = r.n - 1 - d.below(min(r.n, 4))
	case 2:
		ch.rarity = 4 << d.below(4)
	}
	return ch
}

func (s *search) drawSize(r *recipe, n *node) int64 {
	d := &s.dice
	switch roll := d.below(10); {
	case roll < 4 && n.size == 8 || roll < 1:
		return either(s.prepared.Kernel == nil, r.n, oneOf(d, r.n, r.frame.GlobalRange[0], r.frame.GlobalRange[0], r.frame.GlobalRange[1]))
	case roll < 6:
		return d.below(8)
	case roll < 7:
		return d.below(r.n + 1)
	}
	return s.constants.integer(d, oneOf(d, familiar, wild, noise), n.kind, 0, r.n)
}

func (s *search) drawSlice(r *recipe, n *node, ch *choice, uneven bool) {
	d := &s.dice
	ch.length = r.n
	if uneven && d.oneIn(2) {
		ch.length, ch.uneven = oneOf(d, 0, 0, 1, d.below(8), d.below(r.n), r.n+1, 2*r.n), true
	}
	if n.repeated {
		ch.ragged = d.oneIn(3)
		// The slice of rows has been drawn, since nodes come before their parts.
		outer := slices.IndexFunc(s.nodes[:n.id], func(outer *node) bool { return outer.variable == n.variable && outer.form == slice })
		if outer >= 0 && min(r.choices[outer].length, ch.length) > maxRows {
			*either(s.theme() != voids && d.oneIn(2), &r.choices[outer].length, &ch.length) = 1 + d.below(maxRows)
		}
	}
	ch.isNil = d.oneIn(2)
	if n.form == slice && d.oneIn(6) {
		ch.spare = 1 + d.below(8)
	}
}

// drawOverlap puts some references in one buffer: in the same place, some lanes apart, or one anywhere in another.
func (s *search) drawOverlap(r *recipe) {
	d := &s.dice
	var candidates []*node
	hasGlobal := false // two package variables never overlap
	for _, n := range s.nodes {
		if n.mayOverlap() && (n.form == pointer || n.form == slice || !hasGlobal) {
			candidates, hasGlobal = append(candidates, n), hasGlobal || n.form != pointer && n.form != slice
		}
	}
	for left, want := int64(len(candidates)), oneOf(d, 2, 2, 3, int64(len(candidates))); left > 0; left-- {
		n := candidates[left-1]
		if d.below(left) >= want {
			continue
		}
		want--
		size := either(n.form == slice || n.form == pointer, n.elem, n).size
		lanes := oneOf(d, 0, 0, 0, 1, 1+d.below(4), int64(2)<<d.below(7)-d.below(2), d.below(r.n), d.below(r.n))
		r.choices[n.id].shared, r.choices[n.id].offset = true, lanes*min(size, 64)
	}
}

// thin gives one size the usual length and makes the others small, for a function whose work is their product.
// It reports whether any was large.
func (s *search) thin(r *recipe) (changed bool) {
	d := &s.dice
	var sizes []*choice
	for _, n := range s.nodes {
		if n.isSize() {
			sizes = append(sizes, &r.choices[n.id])
		}
	}
	kept := d.below(int64(len(sizes)) + 1)
	for i, ch := range sizes {
		switch {
		case int64(i) == kept:
			changed = changed || ch.value < 0 || ch.value > r.n
			ch.value = either(s.prepared.Kernel == nil, r.n, r.frame.GlobalRange[0])
		case ch.value < 0 || ch.value > 4:
			ch.value, changed = 1+d.below(4), true
		}
	}
	return changed
}
