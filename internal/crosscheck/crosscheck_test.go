package crosscheck_test

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/internal/crosscheck"
)

type image struct {
	rows  [][]float32
	count int32
	self  *image
}

// verdict runs source on a copy of x and compiled on x, and returns the mismatch or "".
func verdict[T any](call crosscheck.Call, x T, source, compiled func(T)) (text string) {
	call.Function, call.ISA, call.Args = "F", "avx2", crosscheck.Vars([]string{"x"}, []any{&x})
	trial := call.Run(reflect.ValueOf(source).Call)
	defer func() {
		if mismatch := recover(); mismatch != nil {
			text = fmt.Sprint(mismatch)
		}
	}()
	defer func() { trial.Compare(nil, recover()) }()
	compiled(x)
	return ""
}

func TestMemory(t *testing.T) {
	overlapping := func() *image {
		pixels := []float32{1, 2, 3, 4}
		m := &image{rows: [][]float32{pixels[:2], pixels[1:3]}}
		m.self = m
		return m
	}
	right := func(m *image) { m.rows[0][1] += 10; m.rows[1][1] = m.rows[1][0]; m.self.count += 5 }
	for want, compiled := range map[string]func(*image){
		"": right,
		"lanescheck: F on avx2: x.rows[0][2] is 2, and the source gives 12":          func(m *image) { right(m); m.rows[1][1] = 2 },
		"lanescheck: F on avx2: x.rows[0][0] is 0, and the source gives 1":           func(m *image) { right(m); m.rows[0][0] = 0 },
		"lanescheck: F on avx2: x.count is 10, and the source gives 5":               func(m *image) { right(m); m.count += 5 },
		`lanescheck: F on avx2: it panicked with "no", and the source did not panic`: func(*image) { panic("no") },
	} {
		assert.Equal(t, want, verdict(crosscheck.Call{}, overlapping(), right, compiled))
	}
	assert.Empty(t, verdict(crosscheck.Call{}, overlapping(), right, func(m *image) { right(m); m.rows[1][:3][2] = 0 }),
		"spare capacity may be another goroutine's")
	assert.Contains(t, verdict(crosscheck.Call{}, overlapping(), func(*image) { panic("no") }, right), "it did not panic")
}

func TestGlobalsChangeOnce(t *testing.T) {
	table := []int{1, 2}
	call := crosscheck.Call{Globals: crosscheck.Vars([]string{"table"}, []any{&table})}
	bump := func(x []int) { x[0]++; table[1] += table[0] }
	assert.Empty(t, verdict(call, table, bump, bump))
	assert.Equal(t, []int{2, 4}, table)
	assert.Contains(t, verdict(call, table, bump, func([]int) {}), "and the source gives")
}

func TestTolerance(t *testing.T) {
	set := func(v float64) func([]float64) { return func(x []float64) { x[0] = v } }
	for _, c := range []struct {
		call      crosscheck.Call
		want, got float64
		equal     bool
	}{
		{crosscheck.Call{}, math.NaN(), -math.NaN(), true},
		{crosscheck.Call{}, 1, math.NaN(), false},
		{crosscheck.Call{Approximate: true}, 0, 1e-8, true},
		{crosscheck.Call{Approximate: true}, 0, 1e-6, false},
		{crosscheck.Call{Approximate: true}, math.Inf(1), 1, false},
		{crosscheck.Call{Unordered: true}, 1, 2, true},
	} {
		assert.Equal(t, c.equal, verdict(c.call, []float64{5, 100}, set(c.want), set(c.got)) == "", "%+v", c)
	}
}
