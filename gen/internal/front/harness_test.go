package front_test

import (
	"errors"
	"fmt"
	"go/constant"
	"go/types"
	"math"
	"math/rand/v2"
	"path"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/front/testdata/samples"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/source/load"
)

const testdata = load.ModulePath + "/gen/internal/front/testdata/"

var libraries = []string{
	"bytes", "container/ring", "crypto/internal/fips140/edwards25519/field", "crypto/internal/fips140/sha256", "encoding/binary",
	"encoding/hex", "hash/crc32", "image", "image/color", "image/jpeg", "math", "math/bits", "math/cmplx", "strconv", "time", "unicode/utf8",
}

var loadProgram = sync.OnceValues(func() (*load.Program, error) {
	return load.Packages(load.Config{}, append([]string{testdata + "samples", testdata + "refused", testdata + "maths", load.ModulePath + "/simd"}, libraries...)...)
})

func program(t *testing.T) *load.Program {
	p, err := loadProgram()
	require.NoError(t, err)
	return p
}

// subject is a sample, in Go and in IR.
type subject struct {
	*front.Lowered
	source reflect.Value
	sites  []front.Site
}

func nameOf(f any) string {
	return path.Ext(runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name())[1:]
}

func lower(t *testing.T, name string, fast bool) subject {
	p := program(t)
	fn := p.Lookup(testdata+"samples", name).(*types.Func)
	c := front.New(p, fn.Pkg())
	lowered, err := c.Lower(front.Request{Func: fn, Fast: fast, ISA: "avx2"})
	if refusal, ok := errors.AsType[*ir.Error](err); ok {
		t.Fatalf("%s: %v", p.Fset().Position(refusal.Pos), err)
	}
	require.NoError(t, ir.Verify(lowered.Func), "%s", lowered.Func)
	return subject{Lowered: lowered, sites: c.Sites()}
}

// forEach lowers each sample in a test of its own.
func forEach(t *testing.T, all []any, check func(t *testing.T, s subject)) {
	for _, f := range all {
		t.Run(nameOf(f), func(t *testing.T) {
			s := lower(t, nameOf(f), false)
			s.source = reflect.ValueOf(f)
			check(t, s)
		})
	}
}

// inputs makes addressable arguments from a seed. Most integers are small enough to be indices.
func inputs(params []reflect.Type, seed int) []reflect.Value {
	g := generator{rand.New(rand.NewPCG(uint64(seed), 1)), seed%3 == 2}
	args := make([]reflect.Value, len(params))
	for i, t := range params {
		args[i] = reflect.New(t).Elem()
		g.fill(args[i])
	}
	return args
}

type generator struct {
	*rand.Rand
	wild bool
}

func (g generator) bits(width int) uint64 {
	if !g.wild || g.IntN(2) == 0 {
		return g.Uint64N(8)
	}
	return []uint64{g.Uint64(), g.Uint64(), -g.Uint64N(4), 1<<(width-1) - 2 + g.Uint64N(4), g.Uint64N(70)}[g.IntN(5)]
}

func (g generator) float() float64 {
	if g.wild && g.IntN(3) == 0 {
		return []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0, 0.5, -2.5, 1e-40, 1e19, 1 + 0x1p-8 + 0x1p-40}[g.IntN(10)]
	}
	return g.NormFloat64() * 40
}

func (g generator) fill(v reflect.Value) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	n := 64 + g.IntN(8)
	if g.wild {
		n = g.IntN(20)
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(g.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(int64(g.bits(v.Type().Bits())))
	case v.CanUint() && strings.HasPrefix(v.Type().Name(), "uint") && v.Type().Size() > 1:
		v.SetUint(g.bits(v.Type().Bits()) | g.Uint64()*uint64(g.IntN(2)))
	case v.CanUint():
		v.SetUint(g.bits(v.Type().Bits()))
	case v.CanFloat():
		v.SetFloat(g.float())
	case v.CanComplex():
		v.SetComplex(complex(g.float(), g.float()))
	case kind == reflect.String:
		v.SetString([]string{"", "a", "ab", "abc", "abd", "héllo, \xff wörld, and a good deal more"}[g.IntN(6)])
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			g.fill(field)
		}
	case (kind == reflect.Pointer || kind == reflect.Slice) && g.wild && g.IntN(6) == 0:
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		g.fill(v.Elem())
	case kind == reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Slice {
			n = min(n, 8)
		}
		v.Set(reflect.MakeSlice(v.Type(), n, n+g.IntN(3)))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			g.fill(v.Index(i))
		}
	}
}

// flatten lists all the numbers that v holds or refers to.
func flatten(all []uint64, v reflect.Value) []uint64 {
	float := func(x float64) uint64 {
		if math.IsNaN(x) {
			return 1
		}
		return math.Float64bits(x)
	}
	if small, ok := smallFloatInfinity[v.Type().Name()]; ok && v.Field(0).Uint()&^(1<<(8*v.Type().Size()-1)) > small {
		return append(all, 1)
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool && v.Bool():
		return append(all, 1)
	case kind == reflect.Bool:
		return append(all, 0)
	case v.CanInt():
		return append(all, uint64(v.Int()))
	case v.CanUint():
		return append(all, v.Uint())
	case v.CanFloat():
		return append(all, float(v.Float()))
	case v.CanComplex():
		return append(all, float(real(v.Complex())), float(imag(v.Complex())))
	case kind == reflect.Pointer && !v.IsNil():
		return flatten(all, v.Elem())
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			all = flatten(all, field)
		}
	case kind == reflect.Slice:
		v = v.Slice(0, v.Cap())
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			all = flatten(all, v.Index(i))
		}
	}
	return all
}

var smallFloatInfinity = map[string]uint64{"Float16": 0x7c00, "BFloat16": 0x7f80, "TFloat32": 0x7f800000}

// share returns an interpreter's pointer to n values of type t at p, and to all that they refer to.
func share(p unsafe.Pointer, t reflect.Type, n int) interp.Value {
	if p == nil {
		return interp.Int(0)
	}
	object := interp.Slice(unsafe.Slice((*byte)(p), n*int(t.Size())))
	var link func(v reflect.Value)
	link = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.String:
			object.Object.SetPointer(int64(v.UnsafeAddr()-uintptr(p)), referent(v))
		case reflect.Struct:
			for _, field := range v.Fields() {
				link(field)
			}
		case reflect.Array:
			for i := range v.Len() {
				link(v.Index(i))
			}
		}
	}
	for i := range n {
		link(reflect.NewAt(t, unsafe.Add(p, i*int(t.Size()))).Elem())
	}
	return object
}

func referent(v reflect.Value) interp.Value {
	switch v.Kind() {
	case reflect.String:
		return share(v.UnsafePointer(), reflect.TypeFor[byte](), v.Len())
	case reflect.Slice:
		return share(v.UnsafePointer(), v.Type().Elem(), v.Cap())
	}
	return share(v.UnsafePointer(), v.Type().Elem(), 1)
}

// rawBytes returns the memory of an addressable value.
func rawBytes(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}

// arguments does what a twin does.
func (s subject) arguments(params, results []reflect.Value) []interp.Value {
	var args []interp.Value
	for i, arg := range s.Args {
		var v reflect.Value
		switch {
		case arg.Part == front.Frame:
			continue
		case arg.Global != nil:
			v = reflect.ValueOf(samples.Globals[arg.Global.Name()]).Elem()
		case arg.Part == front.ResultAddress:
			v = results[arg.Index]
		default:
			v = params[arg.Index]
		}
		switch arg.Part {
		case front.Scalar, front.SpecValue:
			args = append(args, interp.Bits(ir.Unpack(s.Func.Body.Params[i].Type, rawBytes(v))...))
		case front.Pointer, front.Data:
			args = append(args, referent(v))
		case front.Len:
			args = append(args, interp.Int(int64(v.Len())))
		case front.Cap:
			args = append(args, interp.Int(int64(v.Cap())))
		default:
			args = append(args, referent(v.Addr()))
		}
	}
	return args
}

var formats = map[front.SiteKind]string{
	front.Index:      "index out of range [%d] with length %d",
	front.SliceCap:   "slice bounds out of range [:%d] with capacity %d",
	front.SliceLen:   "slice bounds out of range [:%d] with length %d",
	front.SliceOrder: "slice bounds out of range [%d:%d]",
	front.Slice3Cap:  "slice bounds out of range [::%d] with capacity %d",
	front.Slice3Len:  "slice bounds out of range [::%d] with length %d",
	front.Slice3High: "slice bounds out of range [:%d:%d]",
	front.Slice3Low:  "slice bounds out of range [%d:%d:]",
	front.SliceArray: "cannot convert slice with length %d to array or pointer to array with length %d",
	front.Divide:     "integer divide by zero",
	front.Shift:      "negative shift amount",
	front.Nil:        "invalid memory address or nil pointer dereference",
}

// message words the panic of a run as Go would, or returns "" where Go's words for negative numbers differ.
func (s subject) message(p *interp.Panic) string {
	site := s.sites[p.Site]
	format := "runtime error: " + formats[site.Kind]
	switch {
	case site.Kind == front.Constant:
		return fmt.Sprint(constant.Val(site.Value))
	case p.A < 0:
		return ""
	case site.Kind == front.Fault:
		format = strings.Replace(site.Text, "%u", "%d", 1)
	}
	return fmt.Sprintf(format, []any{p.A, p.B}[:strings.Count(format, "%d")]...)
}

// sameOutcome compares a run with the source's, and reports whether both finished.
func (s subject) sameOutcome(t *testing.T, seed int, want, got []reflect.Value, panicked any, err error) bool {
	if panicked != nil {
		p, ok := errors.AsType[*interp.Panic](err)
		require.True(t, ok, "seed %d: the source panics with %v, and the IR gives %v\n%s", seed, panicked, err, s.Func)
		if message := s.message(p); message != "" {
			require.Equal(t, fmt.Sprint(panicked), message, "seed %d", seed)
		}
		return false
	}
	require.NoError(t, err, "seed %d\n%s", seed, s.Func)
	for i := range want {
		require.Equal(t, flatten(nil, want[i]), flatten(nil, got[i]), "seed %d, argument or result %d\n%s", seed, i, s.Func)
	}
	return true
}
