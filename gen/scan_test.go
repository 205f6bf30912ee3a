package gen_test

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
)

const scanned = `package lib

type Image struct{ Pix []uint8 }

func (m *Image) Invert() {
	for i, v := range m.Pix {
		m.Pix[i] = brightest(v) - v
	}
}

func brightest(uint8) uint8 { return 255 }

func Sum(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

func Center(x, y []float32) (sum float32) {
	for i, v := range x {
		y[i] = 1 / (v*v + 1)
	}
	for _, v := range y {
		sum += v
	}
	return sum
}

func Hash(x []uint8) (h uint32) {
	for _, v := range x {
		h = h*16777619 ^ uint32(v)
	}
	return h
}

func Mixed(x []uint8) (h uint32) {
	for i := range x {
		x[i]++
	}
	for range x {
		h += Hash(x[h%7:])
	}
	return h
}

func Corners(x *[4]int32) {
	for i := range x {
		x[i]++
	}
}

func double[S ~[]E, E ~int16 | ~int32 | ~int64](x S) {
	for i := range x {
		x[i] *= 2
	}
}

func twice[E ~int16 | ~int32](x []E) { double(x); double(x) }

func Use(x []int16) { twice(x) }

func Negate[F ~float32 | ~float64](x []F) {
	for i := range x {
		x[i] = -x[i]
	}
}

var NegateLanes int

func (m *Image) Reset() {
	for i := range m.Pix {
		m.Pix[i] = 0
	}
}

func Report(x []int32, to interface{ Note(int) }) {
	for i, v := range x {
		if v&1 == 0 {
			to.Note(i)
		}
	}
}

func Squeeze(x []byte, last byte) (out []byte) {
	for _, v := range x {
		if v != '/' || last != '/' {
			out = append(out, v)
			last = v
		}
	}
	return out
}

var digits [1 << 16]uint8

func Unhex(out []byte, x []uint16) bool {
	for i := range len(x) / 2 {
		high, low := digits[x[2*i]], digits[x[2*i+1]]
		if high|low > 15 {
			return false
		}
		out[i] = high<<4 | low
	}
	return true
}

func Describe(x []int32) (string, error) {
	for i := range x {
		x[i] &= 7
	}
	return string(rune(len(x))), nil
}

//lanes:compile Marked
func marked(x []int32) {
	for i := range x {
		x[i]++
	}
}
`

// library makes m a module that knows nothing of Lanes.
func (m module) library(source string) module {
	m.write("go.mod", "module example.com/lib.v2\n\ngo 1.21\n")
	m.write("go.sum", "")
	m.write("lib.go", source)
	return m
}

// listed returns the functions in the output of a scan, in order.
func listed(text string) (names []string) {
	for _, match := range regexp.MustCompile(`(?m)^\S+: \w+\.(\S+): `).FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

func TestScan(t *testing.T) {
	m := newModule(t).library(scanned)
	var out strings.Builder
	require.NoError(t, gen.Scan(&out, m.dir))
	text := out.String()
	assert.ElementsMatch(t, []string{"Image.Invert", "Sum", "Center", "double", "Negate", "Describe", "Report"}, listed(text))
	assert.Equal(t, "Report", listed(text)[6], "Go makes its calls")
	assert.Equal(t, "Image.Invert", listed(text)[0])
	assert.Regexp(t, `lib.go:5:17: lib.Image.Invert: [\d.]+x\n    //lanes:compile InvertLanes\n    lib.go:6:2: loop: \d+ lanes, [\d.]+x\n`, text)
	assert.Regexp(t, `lib.Sum: [\d.]+x, needs fast\n    //lanes:compile SumLanes fast\n`, text)
	assert.Regexp(t, `lib.Center: [\d.]+x with fast; without it [\d.]+x\n`, text)
	assert.Contains(t, text, "//lanes:compile doubleLanes S=[]int16 E=int16\n")
	assert.Contains(t, text, "//lanes:compile NegateLanes_ F=float32,float64\n")
	assert.Contains(t, text, "7 of 13 functions with loops would gain\n")
	assert.Empty(t, m.generated())
	assert.Equal(t, "module example.com/lib.v2\n\ngo 1.21\n", m.read("go.mod"))

	out.Reset()
	require.NoError(t, gen.Scan(&out, m.dir, "encoding/hex"))
	assert.Contains(t, listed(out.String()), "Encode")
}

func TestScanGoesOnAfterFaults(t *testing.T) {
	m := emptyModule(t).library(scanned + "\nvar broken missing\n")
	pass.Tamper = func(stage pass.Stage) *ir.Func {
		if stage.Func.Name == "Sum" {
			panic("planted")
		}
		return stage.Func
	}
	defer func() { pass.Tamper = nil }()
	var out strings.Builder
	err := gen.Scan(&out, m.dir)
	assert.ErrorContains(t, err, "lib.go:13:6: internal compiler error in Sum, please report it: planted")
	assert.ErrorContains(t, err, "undefined: missing")
	assert.ElementsMatch(t, []string{"Image.Invert", "Center", "double", "Negate", "Describe", "Report"}, listed(out.String()))
}

// at is a frame of a function in scanned, as a build saw it in which everything stood 100 lines further down.
func at(name string, start, line int64) profile.Line {
	return profile.Line{Line: line + 100, Function: &profile.Function{Name: "example.com/lib%2ev2." + name, StartLine: start + 100}}
}

// writeProfile writes samples of so many milliseconds. Each has one location, whose frames are inlined.
func (m module) writeProfile(name, kind string, samples map[int64][]profile.Line) {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: kind, Unit: "nanoseconds"}}}
	for milliseconds, lines := range samples {
		for _, line := range lines {
			p.Function = append(p.Function, line.Function)
			line.Function.ID = uint64(len(p.Function))
		}
		location := &profile.Location{ID: uint64(len(p.Location) + 1), Line: lines}
		p.Location = append(p.Location, location)
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{location}, Value: []int64{milliseconds * 1e6}})
	}
	var data bytes.Buffer
	require.NoError(m, p.Write(&data))
	m.write(name, data.String())
}

func TestScanProfile(t *testing.T) {
	m := newModule(t).library(scanned)
	m.writeProfile("cpu.pprof", "cpu", map[int64][]profile.Line{
		10:  {at("(*Image).Invert", 5, 7)},
		90:  {at("brightest", 11, 11), at("(*Image).Invert", 5, 7)},
		200: {at("double[go.shape.[]int16,go.shape.int16]", 53, 55), at("Use", 61, 61)},
		20:  {at("Mixed", 37, 39)},
		500: {at("Hash", 30, 32), at("Mixed", 37, 42)},
		180: {at("Sum", 13, 17)},
	})
	var out strings.Builder
	require.NoError(t, gen.ScanProfile(&out, m.dir, "cpu.pprof"))
	assert.Equal(t, []string{"double", "Image.Invert", "Mixed"}, listed(out.String()))
	assert.Regexp(t, `lib.Image.Invert: [\d.]+x, saves 9\d(\.\d)?ms \(9\.\d%\)\n`, out.String())
	assert.Regexp(t, `lib.Mixed: 1.0x, saves 1\d(\.\d)?ms`, out.String())

	m.writeProfile("block.pprof", "delay", map[int64][]profile.Line{1: {at("Sum", 13, 15)}})
	m.writeProfile("idle.pprof", "cpu", nil)
	m.writeProfile("bare.pprof", "cpu", map[int64][]profile.Line{1: nil})
	for name, message := range map[string]string{
		"lib.go":      "lib.go is not a pprof profile",
		"missing":     "missing: no such file",
		"block.pprof": "block.pprof is not a CPU profile",
		"idle.pprof":  "idle.pprof has no samples",
		"bare.pprof":  "bare.pprof has addresses but no function names",
	} {
		assert.ErrorContains(t, gen.ScanProfile(&out, m.dir, name), message)
	}
}
