package selfcheck

import (
	"errors"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
)

// trial is an input, and what the source does on it.
type trial struct {
	recipe *recipe
	input  *input
	want   *interp.Outcome
	after  *memory
	cost   int64 // the steps that it took to find
}

// search finds trials, a round at a time. A round draws a recipe, and repairs it for as long as the source panics
// or runs too long. It then cuts the slices down to what the source touched, and tries a variation.
type search struct {
	*signature
	lowered   *front.Lowered
	prepared  *ir.Func
	source    *subject
	constants *constants
	tiling    tiling
	stepLimit int64 // of one run
	loopLimit int64 // on a loop that is not counted, beyond what the lengths explain
	patience  int64 // the most steps from one trial to the next

	dice    dice
	round   int
	longest int64    // usual length that is thought to be affordable
	lessons []lesson // by node
	crowded bool     // a run has taken too long
	raised  map[*ir.Value]int
	origins map[*ir.Value]origins

	trials  []*trial
	held    int   // bytes of their inputs
	pending int64 // steps since the last trial
}

const (
	maxHeld        = 32 << 20
	maxRepairs     = 12
	firstLoopLimit = 1100
)

func newSearch(lowered *front.Lowered, prepared *ir.Func, effort Effort) *search {
	s := &search{
		signature: newSignature(lowered), lowered: lowered, prepared: prepared, source: newSubject(lowered.Func, lowered.Args, true),
		constants: constantsOf(prepared), longest: maxLength, loopLimit: firstLoopLimit,
		raised: map[*ir.Value]int{}, origins: map[*ir.Value]origins{},
	}
	s.lessons = make([]lesson, len(s.nodes))
	size := int64(leastSize + prepared.Body.Size())
	s.stepLimit = effort.Fuel * size / 2
	s.patience = 8 * s.stepLimit
	if prepared.Kernel != nil {
		s.tiling = tilingOf(lowered.Func, prepared)
	}
	return s
}

func (s *search) trial(i int) *trial {
	for ; i >= len(s.trials) && s.pending < s.patience && s.held < maxHeld; s.round++ {
		s.explore(s.draw())
	}
	if i >= len(s.trials) {
		return nil
	}
	return s.trials[i]
}

// run runs the source, and leaves the search as it is.
func (s *search) run(r *recipe) *trial {
	t := &trial{recipe: r.clone(), input: newInput(s.signature, s.constants, r)}
	// Some data makes a loop endless, and that is best found out early.
	longest := r.n
	for _, ch := range r.choices {
		longest = max(longest, ch.length)
	}
	t.want, t.after = s.source.run(interp.Machine{StepLimit: s.stepLimit, LoopLimit: s.loopLimit + 2*longest, Reference: true}, t.input)
	return t
}

// ended reports whether the source came to an end.
func (t *trial) ended() bool {
	return !slices.Contains([]error{interp.ErrStepLimit, interp.ErrTripLimit, interp.ErrMemoryLimit, interp.ErrDivergence}, t.want.Err)
}

func (s *search) try(r *recipe) *trial {
	const stepsPerNumber = 3
	t := s.run(r)
	// Bounds on floats, and the search for races, make each step slower.
	slowness := either[int64](s.prepared.Fast || s.prepared.Kernel != nil, 2, 1)
	s.pending += slowness*t.want.Steps + t.input.steps() + stepsPerNumber*t.input.numbers + int64(len(s.nodes))
	return t
}

func (s *search) keep(t *trial) {
	if t.ended() {
		t.cost, s.pending = s.pending, 0
		s.trials, s.held = append(s.trials, t), s.held+t.input.size()
	}
}

func (s *search) explore(r *recipe) {
	for attempt := range maxRepairs {
		t := s.try(r)
		p, panics := errors.AsType[*interp.Panic](t.want.Err)
		switch {
		case s.pending > s.patience:
			s.keep(t)
			return
		case panics:
			// Each way to panic is kept at first, and then ever more rarely.
			s.raised[p.Op]++
			if s.dice.below(int64(s.raised[p.Op])) < 3 {
				s.keep(t)
			}
			if !s.repair(r, p) {
				return
			}
		case errors.Is(t.want.Err, interp.ErrTripLimit):
			s.thin(r)
			s.tame(r)
			if attempt >= maxRepairs/2 {
				s.loopLimit = min(2*s.loopLimit, s.stepLimit)
			}
		case errors.Is(t.want.Err, interp.ErrStepLimit) || errors.Is(t.want.Err, interp.ErrMemoryLimit):
			if !s.lighten(r) {
				return
			}
		case t.want.Err != nil:
			s.keep(t)
			return
		default:
			s.vary(s.tighten(t))
			return
		}
	}
}

// lighten makes a recipe that took too long cheaper, and reports whether to try it again.
func (s *search) lighten(r *recipe) bool {
	thinned := s.crowded
	s.crowded = true
	if s.thin(r) || s.tame(r) && !thinned {
		return true
	}
	s.longest = max(min(s.longest, either(s.prepared.Kernel == nil, r.n, volume(r.frame.Size)))*2/3, 2)
	return false
}

// tame draws all elements again and without outliers, since they may count iterations. It reports whether there are any.
func (s *search) tame(r *recipe) (changed bool) {
	for _, n := range s.nodes {
		if ch := &r.choices[n.id]; n.form == number && !n.isSize() {
			ch.style, ch.outlier, ch.rarity, changed = oneOf(&s.dice, signs, small, indices, noise), -1, 0, true
		}
	}
	return changed
}

// needed returns, by node, the length up to which the source used its slices.
func (t *trial) needed() []int64 {
	needed := make([]int64, len(t.input.nodes))
	for i, e := range t.input.extents {
		if reached := t.after.objects[i].Reached; e.parent >= 0 && e.owner.hasLength() && reached > 0 {
			needed[e.owner.id] = max(needed[e.owner.id], (reached-1)/e.node.size+1)
		}
	}
	return needed
}

// tighten keeps and returns a trial that returned, if it can with no slack in the slices that were grown for it.
func (s *search) tighten(t *trial) *trial {
	tight, slack := t.recipe.clone(), false
	for id, length := range t.needed() {
		ch := &tight.choices[id]
		if ch.grown && length > 0 && length < ch.length {
			ch.length, slack = length, true
		}
		if ch.grown && length > 0 && tight.n > 0 {
			s.lessons[id].ratio = float64(ch.length) / float64(tight.n)
		}
	}
	if slack {
		if tighter := s.try(tight); tighter.want.Err == nil {
			t = tighter
		}
	}
	s.keep(t)
	return t
}

// vary tries a trial that returned with wild values in the elements that the source did not get to,
// which only code that runs ahead would see; or else, sometimes, with one slice too short.
func (s *search) vary(t *trial) {
	d, r, needed := &s.dice, t.recipe.clone(), t.needed()
	var used []*node
	stoppedEarly := false
	for _, n := range s.nodes {
		if needed[n.id] == 0 {
			continue
		}
		used = append(used, n)
		if n.elem.form == number && !n.repeated && needed[n.id] < r.choices[n.id].length && !r.choices[n.id].shared {
			r.choices[n.elem.id].unread, stoppedEarly = needed[n.id], true
		}
	}
	switch {
	case stoppedEarly && !d.oneIn(3):
		s.keep(s.try(r))
	case len(used) > 0 && d.oneIn(4):
		id := oneOf(d, used...).id
		r.choices[id].length = oneOf(d, needed[id]-1, needed[id]-1, d.below(needed[id]), 0)
		s.keep(s.try(r))
	}
}
