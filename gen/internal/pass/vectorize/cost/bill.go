package cost

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
)

// bill is what some code asks of a core. The core overlaps it all, so the busiest part sets the time.
type bill struct {
	costs        *target.Costs
	instructions float64
	busy         [target.NumUnits]float64
	apart        float64 // cycles that overlap with nothing: inner loops and stalls
}

func (b *bill) charge(c target.Cost, n float64) {
	b.instructions += n
	b.busy[c.Unit] += n * c.Busy
}

func (b *bill) scalar(class target.Class, n float64) { b.charge(b.costs.Scalar[class], n) }

func (b *bill) vector(class target.Class, n float64) { b.charge(b.costs.Vector[class], n) }

// add adds other, which runs so many times on average.
func (b *bill) add(other bill, times float64) {
	b.instructions += times * other.instructions
	b.apart += times * other.apart
	for unit, busy := range other.busy {
		b.busy[unit] += times * busy
	}
}

func (b *bill) cycles() float64 {
	return b.apart + max(b.instructions/b.costs.IssueWidth, slices.Max(b.busy[:]))
}
