package samples

import (
	"iter"
	"math"
	"slices"
)

// Closures lists the samples of function values and of ranges over functions.
var Closures = []any{
	captures, capturesInMemory, madeByCallee, namedResultIsSet, boundReceivers, methodExpressions, optionalHook, hookInField,
	nestedApply, variadicLiteral, capturedCopy, instanceAsValue, reassigned,
	valuesWithJumps, labelsAcrossRanges, assignsOuter, chunks, adaptors, wrappers, twoAtOnce, yieldInCondition, yieldInSwitch,
	runsOnAfterBreak, returnsThroughCleanup, deaf, lateYield, adaptsRelayed, closuresInBodies, rangeInLiteral, noVariables,
	iteratorSetsResult, iteratorSetsResultByPointer, resultReadByPointer, pairsOfOneIterator,
}

func captures(x []int, k int) (int, int) {
	calls := 0
	scale := func(v int) int { calls++; return v*k + calls }
	sum := 0
	for _, v := range x {
		if v > 2 {
			sum += scale(v)
		}
		k++
	}
	return sum + scale(1), calls
}

func capturesInMemory(x []uint8) int {
	var counts [8]int
	note := func(v uint8) { counts[v%8]++ }
	for _, v := range x {
		note(v)
	}
	return func() int { return counts[1] - counts[5] }()
}

func counterFrom(n int) func() int {
	return func() int { n++; return n }
}

func compose[T any](f, g func(T) T) func(T) T { return func(v T) T { return f(g(v)) } }

func madeByCallee(x []int, n int) int {
	a, b := counterFrom(n), counterFrom(2*n)
	double := func(v int) int { return 2 * v }
	f := compose(compose(double, double), func(v int) int { return v + b() })
	for i := range x {
		x[i] = f(x[i]) - a()
	}
	return counterFrom(a())() + b()
}

func withReader(n int) (r int, read func() int) { return n + 1, func() int { return r } }

func namedResultIsSet(n int) int {
	_, read := withReader(n)
	return read()
}

type tally struct{ n int }

func (t tally) plus(v int) int { return t.n + v }
func (t *tally) add(v int)     { t.n += v }

type wideTally struct {
	tally
	pad [100]int
}

func (w wideTally) at(i int) int { return w.pad[i] }

func boundReceivers(x []int, w *wideTally) int {
	t := tally{3}
	plus, add, at, promoted := t.plus, t.add, w.at, w.plus
	for _, v := range x {
		add(plus(v))
		w.pad[7]++
		w.n++
	}
	return t.n + at(7) + promoted(1)
}

func methodExpressions(w *wideTally, v int) int {
	add, plus := (*wideTally).add, (*tally).plus
	add(w, v)
	return plus(&w.tally, v)
}

func visit(x []int, hook func(int) int) {
	for i, v := range x {
		if hook != nil {
			v = hook(v)
		}
		x[i] = v + 1
	}
}

func optionalHook(x []int) {
	visit(x, nil)
	visit(x, func(v int) int { return -v })
}

type pipeline struct {
	weights [4]int
	step    func(int) int
}

func (p *pipeline) run(v int) int { return p.step(v) * p.weights[v&3] }

func hookInField(x []int, k int) {
	p := pipeline{weights: [4]int{1, k, 3, 4}, step: func(v int) int { return v ^ k }}
	visit(x, p.run)
}

func nestedApply(x, y []int) {
	visit(x, func(v int) int {
		visit(y, func(w int) int { return w + v })
		return v
	})
}

func variadicLiteral(a, b int) int {
	sum := func(all ...int) (total int) {
		for _, v := range all {
			total += v
		}
		return
	}
	return sum() + sum(a, b)
}

func readerOf(w wideTally) func() int { return func() int { return w.pad[3] } }

func capturedCopy(w *wideTally) int {
	read := readerOf(*w)
	w.pad[3]++
	return read()
}

func mapInto[S, T any](dst []T, src []S, f func(S) T) {
	for i, v := range src {
		dst[i] = f(v)
	}
}

func negated[T int | float64](v T) T { return -v }

func instanceAsValue(x []float64, y []int) int {
	mapInto(x, x, math.Abs)
	mapInto(x, x, negated)
	mapInto(y, y, negated[int])
	return slices.IndexFunc(x, func(v float64) bool { return v < -60 })
}

func reassigned(n int) int {
	f := negated[int]
	n = f(n)
	f = func(v int) int { return v + n }
	return f(4)
}

func valuesWithJumps(x []int) (sum, at int) {
	for i, v := range slices.All(x) {
		if v == 1 {
			continue
		}
		if v == 7 && i > 9 {
			break
		}
		if v == 6 && sum > 40 {
			return -sum, i
		}
		sum += v
	}
	for i, v := range slices.Backward(x) {
		at = i
		if v == 3 {
			return
		}
	}
	return sum, -1
}

func labelsAcrossRanges(x, y []int) (n int) {
outer:
	for v := range slices.Values(x) {
		for k := 0; k < 2; k++ {
			for w := range slices.Values(y) {
				switch {
				case v == w+k:
					continue outer
				case v+w == 13:
					break outer
				case w == 2:
					break
				default:
					n += w
				}
			}
		}
		n++
	}
	return n
}

func assignsOuter(x, y []int) (i int) {
	for i, y[0] = range slices.All(x) {
		if y[0] == 5 {
			break
		}
	}
	return i
}

func chunks(x []int, n int) (sum int) {
	for c := range slices.Chunk(x, n) {
		sum += c[0]*len(c) + cap(c)
		c[len(c)-1]++
	}
	for c := range slices.Chunk(x, 3) {
		if c[0] == n && sum&7 == 0 {
			return -sum
		}
		sum += c[len(c)-1] * cap(c)
	}
	return sum
}

func kept[T any](seq iter.Seq[T], keep func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for v := range seq {
			if keep(v) && !yield(v) {
				return
			}
		}
	}
}

func take[T any](seq iter.Seq[T], n int) iter.Seq[T] {
	return func(yield func(T) bool) {
		for v := range seq {
			if n--; n < 0 || !yield(v) {
				break
			}
		}
	}
}

func odd(v int) bool { return v&1 != 0 }

func adaptors(x []int, n int) (sum int) {
	for v := range take(kept(kept(slices.Values(x), odd), func(v int) bool { return v != 3 }), 3*n) {
		if sum += v; sum > 30 {
			return -v
		}
	}
	return sum
}

func mapped[S, T any](seq iter.Seq[S], f func(S) T) iter.Seq[T] {
	return func(yield func(T) bool) { seq(func(v S) bool { return yield(f(v)) }) }
}

func until(seq iter.Seq[int], end int) iter.Seq[int] {
	return func(yield func(int) bool) { seq(func(v int) bool { return v != end && yield(v) }) }
}

func wrappers(x []int, end int) (sum int) {
	for v := range mapped(until(slices.Values(x), end), negated) {
		if v == -4 {
			break
		}
		sum += v
	}
	return sum
}

func twoAtOnce(x []int) (h int) {
	both := func(yield func(int) bool) {
		if !yield(9) {
			return
		}
		for i, v := range x {
			if !yield(v) || !yield(i) {
				return
			}
			x[i]++
		}
		yield(-1)
	}
	for v := range both {
		if v == 7 && h&1 == 0 {
			break
		}
		h = 3*h + v
	}
	return h
}

func yieldInCondition(x []int) (sum int) {
	steps := 0
	step := func() bool { steps++; return true }
	for i := range func(yield func(int) bool) {
		for i := 0; i < len(x) && (x[i] == 0 || yield(i)) && step(); i++ {
			steps += 10
		}
	} {
		if x[i] == 5 {
			break
		}
		sum += i
	}
	return sum + 1000*steps
}

func yieldInSwitch(x []int) (sum int) {
	for v := range func(yield func(int) bool) {
		for _, v := range x {
			switch {
			case v < 2:
				if !yield(v) {
					break // only the switch
				}
			case v < 5:
				if !yield(-v) {
					return
				}
			}
		}
	} {
		if sum += v; sum < -20 {
			break
		}
	}
	return sum
}

// counting yields x, and then notes how far it came.
func counting(x []int, seen *int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		i := 0
		for i < len(x) && yield(i, x[i]) {
			i++
		}
		*seen += i
	}
}

func runsOnAfterBreak(x []int) (sum, seen int) {
rounds:
	for round := range 3 {
		for _, v := range counting(x, &seen) {
			if v == round {
				continue rounds
			}
			if v == 7 {
				break
			}
			if v == 6 && round == 1 {
				break rounds
			}
			sum += v
		}
		sum *= 2
	}
	return sum, seen
}

func returnsThroughCleanup(x []int, seen *int) (int, [70]int) {
	for i, v := range counting(x, seen) {
		if v == 4 && i > 5 {
			return i, [70]int{3: i}
		}
	}
	return -1, [70]int{}
}

func deaf(x []int, limit int) (sum int) {
	for v := range func(yield func(int) bool) {
		for _, v := range x {
			yield(v)
		}
	} {
		if sum += v; sum > 60*limit {
			break
		}
	}
	return sum
}

func lateYield(n int) (sum int) {
	var saved func(int) bool
	for v := range func(yield func(int) bool) { saved = yield; yield(n) } {
		sum += v
	}
	if n > 5 {
		saved(1)
	}
	return sum
}

func adaptsRelayed(x []int, seen *int) (sum int) {
	for v := range func(yield func(int) bool) {
		for _, v := range counting(x, seen) {
			if !yield(v) {
				return
			}
		}
		*seen = -1
	} {
		if v == 7 {
			return -sum
		}
		sum += v
	}
	return sum
}

func closuresInBodies(a, b int) (sum int) {
	previous := func() int { return 0 }
	for v := range func(yield func(int) bool) { _ = yield(a) && yield(b) } {
		sum = 10*sum + previous()
		previous = func() int { return v }
	}
	return sum + previous()
}

func rangeInLiteral(x []int) int {
	find := func(want int) int {
		for i, v := range slices.All(x) {
			if v == want {
				return i
			}
		}
		return -1
	}
	for v := range slices.Values(x) {
		if find(v+1) < 0 {
			return v
		}
	}
	return -1
}

func noVariables(n uint8) (count int) {
	for range func(yield func() bool) {
		for range n {
			if !yield() {
				return
			}
		}
	} {
		count++
	}
	return count
}

func iteratorSetsResult(x []int) (n int) {
	for v := range func(yield func(int) bool) {
		for i := 0; i < len(x) && yield(x[i]); i++ {
		}
		n += 100
	} {
		if v > 1 {
			return v
		}
	}
	return -n
}

func thenDoubles(p *int, v int) iter.Seq[int] {
	return func(yield func(int) bool) {
		yield(v)
		*p *= 2
	}
}

func iteratorSetsResultByPointer(a, b int) (n, m int) {
	for v := range thenDoubles(&n, a) {
		for w := range thenDoubles(&m, b) {
			if v > w {
				n = w
				return
			}
			return v, w
		}
	}
	return 1, 1
}

func ownResult(v int) (n int, p *int) { return v, &n }

func resultReadByPointer(v int) int {
	_, p := ownResult(v)
	return *p
}

func pairsOfOneIterator(x []int) (sum int) {
	all := slices.Values(x)
	for v := range all {
		for w := range all {
			if w == v {
				break
			}
			sum += v * w
		}
	}
	return sum
}
