//go:build !purego && !race

package amd64

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/gen/internal/backend/mach"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/isa"
)

func avoName(f isa.Requirement) string {
	return strings.NewReplacer("BMI1", "BMI", "FMA", "FMA3").Replace(strings.ToUpper(f.Name))
}

func TestDispatchChecksEveryFeatureThatMayBeUsed(t *testing.T) {
	checked := []string{"CMOV", "MMX+", "SSE"} // in every x86-64
	for i, l := range []*level{avx2, avx512} {
		for _, feature := range isa.Requirements[isa.AVX2+isa.Level(i)] {
			checked = append(checked, avoName(feature))
		}
		assert.ElementsMatch(t, checked, l.extensions)
	}
}

func TestAnInstructionBeyondTheLevelIsRefused(t *testing.T) {
	p := &printer{machine: &machine{level: avx2, forms: map[signature]*form{}}, needs: map[string]bool{}}
	emit := func(name string) (err error) {
		defer ir.Catch(&err)
		y := mach.In(mach.Physical(mach.Vector, 1), 32)
		p.emit(name, y, y, y)
		return nil
	}
	assert.NoError(t, emit("VPMULLD"))
	assert.ErrorContains(t, emit("VPMULLQ"), "no instruction VPMULLQ")
	assert.Equal(t, map[string]bool{"AVX2": true}, p.needs)
}
