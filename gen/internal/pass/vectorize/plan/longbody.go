package plan

import "github.com/lanes/lanes/gen/internal/ir"

const (
	longBodyWork  = 1280     // the most instructions of an interleaved long body, which should stay in the cache of decoded ones
	privateCached = 24 << 10 // the most bytes of private arrays that stay in the first-level cache
)

// longBodyMultiple returns how many registers of each value a vector iteration takes if the body is too long for the core to overlap
// two vector iterations by itself. Its chains are then worth interleaving even if values spill. Not so if lanes leave an inner loop
// one by one, since they all wait for the slowest. An unmarked loop must not lose to scalar code on any data, so
// it also stays narrow if an inner loop lies under a mask, which may let just one lane through.
func (p *Plan) longBodyMultiple(one int) int {
	diverges, private, unasked := false, 0, p.Loop.Auto || !p.Loop.Spreads()
	p.eachUsual(p.Body, func(v *ir.Value) {
		diverges = diverges || v.IsLoop() && (p.Diverges(v) || unasked && p.isMasked(v))
		if v.Op == ir.Alloca {
			private += int(v.Aux)
		}
	})
	if diverges || !p.isLongChain() || p.hasCombiningScan() {
		return 1
	}
	multiple := 4
	if p.laneMoves() > 0 { // each lane's load is a chain of its own
		multiple = 2
	}
	for multiple > 1 && (p.workAt(p.Body, multiple*one) > longBodyWork || multiple*one*private > privateCached ||
		p.accumulators(multiple*one) > p.Target.VectorRegisters/2) {
		multiple /= 2
	}
	return multiple
}

// ScatteredIn counts the gathers and scatters of a loop, which is the plan's own or lies in it.
func (p *Plan) ScatteredIn(loop *ir.Value) (n int) {
	for _, a := range p.Accesses {
		if loop.Body().Contains(a.Value) && p.isScattered(a) {
			n++
		}
	}
	return n
}
