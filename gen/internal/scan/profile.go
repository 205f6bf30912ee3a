package scan

import (
	"fmt"
	"go/types"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/lanes/lanes/gen/internal/source/load"
)

// Profile is a CPU profile. It knows functions by name, since it may come from another machine or a build with -trimpath.
type Profile struct {
	Total   time.Duration
	samples map[symbol][]*sample // under each function of their stack
}

// symbol names a declared function: "image/draw.clip", "image.RGBA.Opaque". A function literal counts as the declaration around it.
type symbol string

type sample struct {
	time  time.Duration
	stack []frame // the innermost first, with inlined calls as frames of their own
}

type frame struct {
	symbol symbol
	line   int
	// start is the line on which the declaration began, or 0 if the profile does not say. With it, a function may have moved since.
	start int
}

// ReadProfile reads a CPU profile in the format of pprof.
func ReadProfile(path string) (*Profile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parsed, err := profile.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a pprof profile: %w", path, err)
	}
	column := slices.IndexFunc(parsed.SampleType, func(t *profile.ValueType) bool { return t.Type == "cpu" && t.Unit == "nanoseconds" })
	if column < 0 {
		return nil, fmt.Errorf("%s is not a CPU profile: make one with go test -cpuprofile, or with runtime/pprof.StartCPUProfile", path)
	}
	p := &Profile{samples: map[symbol][]*sample{}}
	frames := map[*profile.Location][]frame{}
	for _, location := range parsed.Location {
		for _, line := range location.Line {
			frames[location] = append(frames[location], frameOf(line))
		}
	}
	for _, from := range parsed.Sample {
		s := &sample{time: time.Duration(from.Value[column])}
		for _, location := range from.Location {
			s.stack = append(s.stack, frames[location]...)
		}
		p.add(s)
	}
	switch {
	case p.Total <= 0:
		return nil, fmt.Errorf("%s has no samples: profile a longer run", path)
	case len(p.samples) == 0:
		return nil, fmt.Errorf("%s has addresses but no function names: add them with go tool pprof -proto program %[1]s", path)
	}
	return p, nil
}

func (p *Profile) add(s *sample) {
	p.Total += s.time
	for _, f := range s.stack {
		if list := p.samples[f.symbol]; len(list) == 0 || list[len(list)-1] != s { // a recursive function has it once
			p.samples[f.symbol] = append(list, s)
		}
	}
}

var (
	decoration = regexp.MustCompile(`\[.*\]|[(*)]`)                                       // type arguments, and a pointer receiver
	literal    = regexp.MustCompile(`(\.func\d+|-range\d+)(\.\d+|\.func\d+|-range\d+)*$`) // a closure, or the body of a range over a function
)

func frameOf(line profile.Line) frame {
	name := decoration.ReplaceAllString(line.Function.Name, "")
	if unescaped, err := url.PathUnescape(name); err == nil { // the linker writes yaml.v3 as yaml%2ev3
		name = unescaped
	}
	if literal.MatchString(name) {
		return frame{symbol: symbol(literal.ReplaceAllString(name, "")), line: int(line.Line)}
	}
	return frame{symbol(name), int(line.Line), int(line.Function.StartLine)}
}

// symbolsOf returns the names that fn may have in a profile. A command's package is main, but for its tests.
func symbolsOf(fn *types.Func) []symbol {
	name := "." + fn.Name()
	if receiver := load.ReceiverType(fn); receiver != nil {
		name = "." + receiver.Obj().Name() + name
	}
	symbols := []symbol{symbol(fn.Pkg().Path() + name)}
	if fn.Pkg().Name() == "main" {
		symbols = append(symbols, symbol("main"+name))
	}
	return symbols
}

func (p *Profile) samplesOf(fn *types.Func) (samples []*sample) {
	for _, s := range symbolsOf(fn) {
		samples = append(samples, p.samples[s]...)
	}
	return samples
}

// measure divides the samples of a function among its gaining loops. The unit of time is the nanosecond.
func (s *scanner) measure(c *compiled) spent {
	inlined := map[symbol]*types.Func{}
	for _, fn := range c.inlined {
		for _, name := range symbolsOf(fn) {
			inlined[name] = fn
		}
	}
	t := spent{inLoops: make([]float64, len(c.loops))}
	for _, sample := range s.profile.samplesOf(c.fn) {
		t.total += float64(sample.time)
		if k := s.loopOf(sample, c, inlined); k >= 0 {
			t.inLoops[k] += float64(sample.time)
		}
	}
	return t
}

// loopOf returns which of c's loops would do the work of a sample, or -1. The calls that lead from the function to the sampled
// instruction must all be compiled, or the time is that of Go, even if a gaining loop makes the call.
func (s *scanner) loopOf(sample *sample, c *compiled, inlined map[symbol]*types.Func) int {
	found := -1
	for _, f := range sample.stack {
		fn := inlined[f.symbol]
		if fn == nil && !f.symbol.isPrimitive() {
			break
		}
		if fn == nil {
			continue
		}
		if k := slices.IndexFunc(c.loops, func(l Loop) bool { return s.isIn(f, fn, l) }); k >= 0 {
			found = k
		}
		if fn == c.fn {
			return found
		}
	}
	return -1
}

// isPrimitive reports whether compiled code has its own instructions for a function, or it only marks an interruption.
func (s symbol) isPrimitive() bool {
	return slices.ContainsFunc([]string{"math.", "math/bits.", "encoding/binary.littleEndian.", "encoding/binary.bigEndian.", "runtime.asyncPreempt"},
		func(prefix string) bool { return strings.HasPrefix(string(s), prefix) })
}

// isIn reports whether a frame of fn is on a line of l.
func (s *scanner) isIn(f frame, fn *types.Func, l Loop) bool {
	decl, fset := s.program.Syntax(fn), s.program.Fset()
	line := f.line
	if f.start > 0 {
		line += fset.Position(decl.Pos()).Line - f.start
	}
	return holds(decl, l.Pos) && fset.Position(l.Pos).Line <= line && line <= fset.Position(l.node.End()).Line
}
