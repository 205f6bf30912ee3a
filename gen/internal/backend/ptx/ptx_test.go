package ptx

import (
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/gpuframe"
	"github.com/lanes/lanes/internal/groupframe"
)

func (s *sample) compiled(t *testing.T) *Kernel {
	k, err := Compile(s.Func, s.params, noLine)
	require.NoError(t, err)
	return k
}

func TestHeaderStartsAsAFrame(t *testing.T) {
	var h gpuframe.Header
	var f groupframe.Frame
	assert.Equal(t,
		[]uintptr{unsafe.Offsetof(f.Size), unsafe.Offsetof(f.GroupID), unsafe.Offsetof(f.GlobalRange), unsafe.Offsetof(f.PrivateStride)},
		[]uintptr{unsafe.Offsetof(h.Size), unsafe.Offsetof(h.GroupID), unsafe.Offsetof(h.GlobalRange), unsafe.Offsetof(h.PrivateStride)})
}

func TestRowScaleDividesEveryThread(t *testing.T) {
	for rows := int64(1); rows <= groupframe.MaxItems; rows++ {
		for y := range int64(groupframe.MaxItems) {
			if y*gpuframe.RowScale(rows)>>gpuframe.RowShift != y/rows {
				t.Fatalf("%d over %d", y, rows)
			}
		}
	}
}

func TestOnlyFastFuses(t *testing.T) {
	for _, fast := range []bool{false, true} {
		s, f32 := newSample("fuse", 1), ir.F32.Scalar()
		s.Func.Fast = fast
		s.output(s.Do(ir.FAdd, s.Do(ir.FMul, s.any(f32), s.any(f32)), s.any(f32)))
		text := s.compiled(t).Text
		assert.Equal(t, fast, strings.Contains(text, "fma.rn.f32"))
		assert.Equal(t, !fast, strings.Contains(text, "mul.rn.f32") && strings.Contains(text, "add.rn.f32"))
	}
}

func TestChecksThatConditionsImplyAreDropped(t *testing.T) {
	for reach, checks := range map[int64]int{128: 0, 129: 1, -1: 1} {
		s := newSample("implied", 1)
		when(s.Builder, s.DoInt(ir.LtS, s.item, 128), func() {
			i := s.DoInt(ir.Add, s.item, reach)
			s.Check(0, s.DoInt(ir.LtU, i, 256), i, s.Int(256))
		})
		text := s.compiled(t).Text
		assert.Equal(t, checks, strings.Count(text, "call fail"), reach)
		assert.NotContains(t, text, "trap")
	}
}

func TestAccessesAreAsWideAsAlignmentAllows(t *testing.T) {
	for _, c := range []struct {
		align        int
		wide, single string
	}{{16, "ld.global.v4.f32", ""}, {4, "ld.global.v4.f32", "ld.global.f32"}, {1, "ld.global.v4.f32", "ld.global.u8"}} {
		s := newSample("aligned", 1)
		s.output(s.any(ir.F32.Vector(4)))
		s.params[1].Align = c.align
		text := s.compiled(t).Text
		assert.Equal(t, 1, strings.Count(text, c.wide))
		assert.Equal(t, c.single == "", strings.Count(text, "ld.global") == 1)
		assert.Contains(t, text, c.single)
	}
}

func TestPassing(t *testing.T) {
	s := newSample("passing", 1)
	variable := func(bytes int) *ir.Value {
		p := s.array(ir.I32, nil, 0)
		s.params[len(s.params)-1].Bytes = bytes
		return p
	}
	small, large, _, first, second := variable(16), variable(1000), variable(4), variable(4), variable(4)
	x := s.Do(ir.Add, s.Load(i32, small, s.own(i32)), s.Load(i32, large, s.own(i32)))
	s.Store(s.Do(ir.Select, s.DoInt(ir.Eq, x, 0), first, second), s.Int(0), x)
	assert.Equal(t, []Passing{Unused, ByValue, Read, Unused, Written, Written}, s.compiled(t).Passed)
}

func TestRefusals(t *testing.T) {
	for message, build := range map[string]func(*sample){
		"cannot follow a slice": func(s *sample) { s.output(s.Load(i32, s.Load(ptr, s.array(ir.I64, nil, 0), s.Int(0)), s.Int(0))) },
		"only some items": func(s *sample) {
			when(s.Builder, s.DoInt(ir.Eq, s.item, 0), func() { s.Op(ir.Barrier, ir.Type{}) })
		},
		"an atomic cannot choose": func(s *sample) {
			chosen := s.Do(ir.Select, s.DoInt(ir.Eq, s.item, 0), s.Alloca(4), s.array(ir.I32, nil, 0))
			s.Op(ir.Atomic, i32, chosen, s.Int(0), s.Const(i32, 1))
		},
	} {
		s := newSample(message, 1)
		build(s)
		_, err := Compile(s.Func, s.params, noLine)
		assert.ErrorContains(t, err, message)
	}
}
