package ptx

import (
	"context"
	"go/token"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/esimd"
	"github.com/lanes/lanes/esimd/abi"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/internal/gpuframe"
	"github.com/lanes/lanes/internal/gputest"
	"github.com/lanes/lanes/internal/groupframe"
)

// sample is a kernel for one group, whose parameters are pointers, and what they point to.
type sample struct {
	*ir.Builder
	name   string
	size   [3]int64
	item   *ir.Value
	memory []array
	params []Param
}

type array struct {
	kind  ir.Kind
	bytes []byte
	skew  int // from a multiple of 8
}

func newSample(name string, size ...int64) *sample {
	f := ir.NewFunc(name, token.NoPos)
	f.Kernel = &ir.Kernel{Groups: true}
	s := &sample{Builder: ir.NewBuilder(f), name: name, size: [3]int64{1, 1, 1}, params: []Param{{}}}
	copy(s.size[:], size)
	s.Param(f.Body, ptr)
	s.item = (&groups{&ir.Copier{Builder: s.Builder}}).item()
	return s
}

func (s *sample) items() int { return int(s.size[0] * s.size[1] * s.size[2]) }

// array adds a parameter. If it has a skew, the compiler is promised no alignment.
func (s *sample) array(k ir.Kind, lanes []uint64, skew int) *ir.Value {
	align := k.Size()
	if skew != 0 {
		align = 1
	}
	s.memory, s.params = append(s.memory, array{k, ir.Pack(k, lanes), skew}), append(s.params, Param{Align: align})
	return s.Param(s.Func.Body, ptr)
}

func (s *sample) own(t ir.Type) *ir.Value { return s.DoInt(ir.Mul, s.item, int64(t.Size())) }

// input gives each item its t out of lanes.
func (s *sample) input(t ir.Type, lanes []uint64) *ir.Value {
	if t.Kind == ir.Bool && t.IsVector() {
		return s.DoInt(ir.Ne, s.input(t.With(ir.I8), lanes), 0)
	}
	return s.Load(t, s.array(t.Kind, lanes, 0), s.own(t))
}

func (s *sample) output(x *ir.Value) {
	if x.Type.Kind == ir.Bool && x.Type.IsVector() {
		x = s.Convert(ir.ZExt, ir.I8, x)
	}
	s.Store(s.array(x.Type.Kind, make([]uint64, s.items()*x.Type.Count()), 0), s.own(x.Type), x)
}

func (s *sample) freshMemory() [][]byte {
	var memory [][]byte
	for _, a := range s.memory {
		memory = append(memory, slices.Concat(make([]byte, a.skew), a.bytes, make([]byte, 16))[a.skew:][:len(a.bytes)])
	}
	return memory
}

// lanesOf returns the contents of memory, with every NaN the same.
func (s *sample) lanesOf(memory [][]byte) [][]uint64 {
	var all [][]uint64
	for i, bytes := range memory {
		k := s.memory[i].kind
		lanes := ir.Unpack(k.Vector(len(bytes)/k.Size()), bytes)
		for j, x := range lanes {
			if k.IsFloat() && math.IsNaN(k.Float(x)) {
				lanes[j] = k.FloatBits(math.NaN())
			}
		}
		all = append(all, lanes)
	}
	return all
}

func (s *sample) interpret(t *testing.T, f *ir.Func) [][]byte {
	memory := s.freshMemory()
	var args []interp.Value
	for _, bytes := range memory {
		args = append(args, interp.Slice(bytes))
	}
	frame := groupframe.Frame{Size: s.size, LocalRange: s.size, GlobalRange: s.size, GroupRange: [3]int64{1, 1, 1}}
	require.NoError(t, interp.Machine{}.RunItems(f, frame, args...), s.name)
	return memory
}

func (s *sample) launch(t *testing.T, q *esimd.Queue, compiled *Kernel) [][]byte {
	kernel := abi.Kernel[[][]byte]{Name: s.name, GPU: &abi.GPU[[][]byte]{
		PTX: compiled.Text, SharedBytes: compiled.SharedBytes,
		Bind: func(to *abi.Args, memory *[][]byte) {
			for i, how := range compiled.Passed {
				if how != Unused {
					abi.PassData(to, abi.NoBuffer, (*memory)[i-1], how == Written)
				}
			}
		},
	}}
	memory, size := s.freshMemory(), []int{int(s.size[0]), int(s.size[1]), int(s.size[2])}
	require.NoError(t, kernel.Launch(context.Background(), q, esimd.Over(size...).Tile(size...), memory), s.name)
	return memory
}

func (s *sample) compare(t *testing.T, want, got [][]byte) {
	gotLanes := s.lanesOf(got)
	for i, lanes := range s.lanesOf(want) {
		for j, x := range lanes {
			if gotLanes[i][j] != x {
				t.Errorf("%s: lane %d of array %d is %#x, want %#x", s.name, j, i, gotLanes[i][j], x)
				break
			}
		}
	}
}

func noLine(token.Pos) string { return "" }

// check compares the samples with the interpreter: as lowered IR, and on a GPU if there is one.
// If NVIDIA's assembler is installed, it must accept their PTX.
func check(t *testing.T, samples []*sample) {
	want, compiled := make([][][]byte, len(samples)), make([]*Kernel, len(samples))
	for i, s := range samples {
		require.NoError(t, ir.Verify(s.Func), s.name)
		want[i] = s.interpret(t, s.Func)
		lowered, err := pass.Apply(s.Func, passes(s.params))
		require.NoError(t, err, s.name)
		s.compare(t, want[i], s.interpret(t, lowered))
		compiled[i] = printKernel(lowered, s.params, noLine)
	}
	t.Run("ptxas", func(t *testing.T) {
		assembler, err := exec.LookPath("ptxas")
		if err != nil {
			t.Skip(err)
		}
		path := filepath.Join(t.TempDir(), "kernel.ptx")
		for i, k := range compiled {
			shape := [...]gpuframe.Shape{{}, {Size: samples[i].size}, {MaxItems: groupframe.MaxItems}}[i%3]
			require.NoError(t, os.WriteFile(path, []byte(shape.Specialize(k.Text)), 0o666))
			if out, err := exec.Command(assembler, "-O0", "-arch=sm_80", "-o", path+".cubin", path).CombinedOutput(); err != nil {
				t.Errorf("%s: %.600s", samples[i].name, out)
			}
		}
	})
	t.Run("gpu", func(t *testing.T) {
		q := gputest.Queue(t)
		for i, s := range samples {
			s.compare(t, want[i], s.launch(t, q, compiled[i]))
		}
	})
}
