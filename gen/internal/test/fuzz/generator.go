package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// feature is something that only some kernels have. A kernel with all of them would seldom get far.
type feature uint

const (
	branches feature = 1 << iota
	innerLoops
	earlyExits
	carries
	aggregates
	calls
	oddAccess
	gathers
	pressure
	libraries
	mayPanic
	risks
	reslices
	wildFloats // they are converted to integers that they need not fit
)

// variable is a name or an expression that is in scope.
type variable struct {
	name    string // for an array, with a placeholder for the index
	typ     typ
	mutable bool
	varies  bool // between the items of a group
}

// setting is what may be written at one place. It is copied on entry to a block.
type setting struct {
	scope     []variable
	loops     []string // labels of the unmarked loops that a branch statement may name
	marked    string   // the label of the enclosing marked loop
	indexed   bool     // i is in scope, and 0 <= i < n
	inHelper  bool     // the kernel's parameters are out of reach
	uniform   bool     // expressions must be the same for a whole group
	mayReturn bool
	depth     int
}

type generator struct {
	*rand.Rand
	setting
	kernel   *Kernel
	features feature
	types    []typ // the numbers that this kernel mostly uses
	lanes    int   // of its vectors, or 0
	names    int
	budget   int // statements left
	habits   bool
	heads    []string  // of the loops that markedLoop makes
	running  *variable // a sum that guards may test, or nil

	scalars map[typ]*named
	slices  []*slice
	helpers []helper
	record  []typ // the fields of its struct
	start   *node // statements that come before all others
}

func newGenerator(seed uint64) *generator {
	k := &Kernel{Seed: seed, options: []string{"Arbitrary()"}, params: []*named{{name: "n", typ: "int", shape: shape{per: 1}}}}
	// The period shares no factor with that of the kinds, so each kind meets each number of lanes.
	const period, powers = 7, 8
	if seed%period == 0 {
		k.lanes = 2 << (seed / period % powers)
	}
	k.unmarked = seed%period == 3
	return &generator{Rand: rand.New(rand.NewPCG(seed, 0)), kernel: k, heads: markedHeads, scalars: map[typ]*named{}, start: block()}
}

// Generate returns the kernel for a seed. It is valid Go, has no race, and has one right answer
// on each GOARCH, so a difference is a fault of the compiler. So is a refusal, unless Excuses allows it.
func Generate(seed uint64) *Kernel {
	g := newGenerator(seed)
	g.features = feature(g.Uint32()) &^ (feature(g.Uint32()|g.Uint32()) & (mayPanic | pressure | reslices | wildFloats))
	g.budget = 2 + g.IntN(pick(g, 4, 12, 24))
	g.types = []typ{pick(g, integers...)}
	for range g.IntN(4) {
		g.types = append(g.types, pick(g, pick(g, integers...), pick(g, floats...)))
	}
	g.kernel.Kind = KindOf(seed)
	g.kernel.body = block(g.start, makers[g.kernel.Kind](g))
	g.kernel.resliced = g.has(reslices) && !g.kernel.isItem
	switch {
	case g.kernel.maxSize > 0:
		g.kernel.options = append(g.kernel.options, fmt.Sprintf("UpTo(%d)", g.kernel.maxSize))
	case g.lanes > 0 || g.kernel.small:
		g.kernel.options = append(g.kernel.options, "UpTo(300)")
	case g.chance(8):
	case g.kernel.lanes > 16 && !g.kernel.isItem: // some code runs only from 8 vector iterations on
		g.kernel.options = append(g.kernel.options, "UpTo(4099)")
	default:
		g.kernel.options = append(g.kernel.options, "UpTo(300)")
	}
	return g.kernel
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// chance is true one time in n.
func (g *generator) chance(n int) bool { return g.IntN(n) == 0 }

func (g *generator) has(f feature) bool { return g.features&f != 0 }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// within returns what build makes in a nested setting.
func (g *generator) within(build func() *node) *node {
	outer := g.setting
	defer func() { g.setting = outer }()
	g.scope, g.loops = slices.Clip(g.scope), slices.Clip(g.loops)
	return build()
}

func (g *generator) declare(name string, t typ, mutable bool) {
	g.scope = append(g.scope, variable{name, t, mutable, !g.uniform})
}

func (g *generator) param(prefix, typ string, s shape) *named {
	p := &named{name: g.name(prefix), typ: typ, shape: s}
	g.kernel.params = append(g.kernel.params, p)
	return p
}

// result adds a result that starts at some value, and is not in scope.
func (g *generator) result(t typ) string {
	r := &named{name: g.name("r"), typ: t.String()}
	g.kernel.results = append(g.kernel.results, r)
	g.first(text("%s = %s", r.name, pick(g, g.argument(t), g.literal(t))).mayGo())
	return r.name
}

// resultFrom adds a result that starts at first, however the kernel shrinks.
func (g *generator) resultFrom(typ, first string) string {
	r := &named{name: g.name("r"), typ: typ}
	g.kernel.results = append(g.kernel.results, r)
	g.first(text("%s = %s", r.name, first))
	return r.name
}

func (g *generator) first(statement *node) { *g.start = *block(append(g.start.kids, statement)...) }

// argument returns a parameter of the scalar type t.
func (g *generator) argument(t typ) string {
	if g.inHelper {
		return g.zero(t)
	}
	if g.scalars[t] == nil {
		g.scalars[t] = g.param("p", t.String(), shape{})
	}
	return g.scalars[t].name
}

// zero is a constant to our compiler, but not to Go's.
func (g *generator) zero(t typ) string {
	return fmt.Sprintf("zero%s[%s]()", g.shared("zero", "[T any]() (zero T) { return }"), t)
}

// shared declares a fixed function once, and returns the end of its name.
func (g *generator) shared(name, rest string) string {
	if !slices.ContainsFunc(g.kernel.decls, func(d *named) bool { return d.name == name+own }) {
		g.kernel.decls = slices.Insert(g.kernel.decls, 0, &named{name: name + own, decl: compose("func " + name + own + rest)})
	}
	return own
}

// recordType returns the name of the kernel's struct, whose fields are f0, f1 and so on.
func (g *generator) recordType() string {
	if g.record == nil {
		fields := ""
		for i := range 1 + g.IntN(4) {
			g.record = append(g.record, g.valueType().scalar())
			fields += fmt.Sprintf("f%d %s\n", i, g.record[i])
		}
		g.kernel.decls = slices.Insert(g.kernel.decls, 0, &named{name: "record" + own, decl: text("type record%s struct {\n%s}", own, fields)})
	}
	return "record" + own
}

func (g *generator) numberType() typ { return pick(g, g.types...) }

func (g *generator) integerType() typ {
	if t := g.numberType(); t.isInteger() {
		return t
	}
	return g.types[0]
}

// valueType returns a type for a variable.
func (g *generator) valueType() typ {
	t := g.numberType()
	if g.chance(8) {
		t = boolType
	}
	if !g.inHelper && !g.chance(4) {
		t.lanes = g.lanes
	}
	return t
}
