package groups

import (
	"math"
	"testing"

	"github.com/lanes/lanes/asm"
	"github.com/lanes/lanes/esimd"
	. "github.com/lanes/lanes/gen/internal/test/difftest"
)

func TestPulls(t *testing.T) {
	Check(t, Pulls, pulls, In(-2, 2), In(-2, 2), In(1, 2), In(0.5, 1), Within(1e-5))
}

func TestOverRoots(t *testing.T) {
	var in []float32
	for _, bits := range []uint32{0, 1, 1<<23 - 1, 1 << 23, 0x7f7fffff, 0x7f800000, 0x7fc00000, 1 << 31, 0xbf800000, 0xff800000, 0xffffffff} {
		in = append(in, math.Float32frombits(bits), 3)
	}
	for bits := uint32(0); bits < 1<<31; bits += 20011 {
		in = append(in, math.Float32frombits(bits))
	}
	out := make([]float32, len(in))
	for _, isa := range asm.Available() {
		restore, _ := asm.Use(isa)
		err := OverRoots(t.Context(), esimd.Default(), esimd.Over(len(in)), out, in, 1.7)
		if restore(); err != nil {
			t.Fatal(err)
		}
		for i, y := range in {
			got, want := out[i], float32(float64(float32(1.7))/math.Sqrt(float64(y)))
			if off := int32(math.Float32bits(got) - math.Float32bits(want)); max(off, -off) > 3 && (got == got || want == want) {
				t.Fatalf("%s: 1.7/sqrt(%g) is %g, want %g", isa, y, got, want)
			}
		}
	}
}
