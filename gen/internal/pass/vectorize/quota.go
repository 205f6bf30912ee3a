package vectorize

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass/vectorize/plan"
)

// quota is what the loops of one function may still take. A spread loop is copied several times, its accesses
// are compared in pairs, and a pair may need a test in the guard. A loop that does not fit stays scalar.
type quota struct {
	ops, pairs, tests int
}

var fullQuota = quota{ops: 1 << 15, pairs: 1 << 20, tests: 1 << 14}

// takeLoop reports whether loop may be planned, and if so charges for it.
func (q *quota) takeLoop(loop *ir.Value) bool {
	var ops, accesses, writes int
	loop.Body().Walk(func(v *ir.Value) {
		ops++
		if v.Op.Writes() {
			writes++
		}
		if v.Op.Reads() || v.Op.Writes() {
			accesses++
		}
	})
	if ops > q.ops || writes*accesses > q.pairs {
		return false
	}
	q.ops, q.pairs = q.ops-ops, q.pairs-writes*accesses
	return true
}

// takeTests reports whether the guard of p may be built, and if so charges for it.
func (q *quota) takeTests(p *plan.Plan) bool {
	tests := len(p.Tests)
	for _, stores := range p.LateTests {
		tests += len(stores)
	}
	if tests > q.tests {
		return false
	}
	q.tests -= tests
	return true
}
