package cost

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
)

// bill is what some code asks of a core. The core overlaps it all, so the busiest part sets the time.
type bill struct {
	costs *target.Costs
	issue float64 // cycles
	busy  [target.NumUnits]float64
	apart float64 // cycles that overlap with nothing: inner loops and stalls
}

func (b *bill) charge(c target.Cost, n, perCycle float64) {
	b.issue += n / perCycle
	b.busy[c.Unit] += n * c.Busy
}

func (b *bill) scalar(class target.Class, n float64) {
	b.charge(b.costs.Scalar[class], n, b.costs.ScalarIssue)
}

func (b *bill) vector(class target.Class, n float64) {
	b.charge(b.costs.Vector[class], n, b.costs.VectorIssue)
}

// add adds other, which runs so many times on average.
func (b *bill) add(other bill, times float64) {
	b.issue += times * other.issue
	b.apart += times * other.apart
	for unit, busy := range other.busy {
		b.busy[unit] += times * busy
	}
}

func (b *bill) cycles() float64 {
	return b.apart + max(b.issue, slices.Max(b.busy[:]))
}
