// Package twin writes the generated files: twins, launchers, stubs, assembly and the test for stale code.
package twin

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/backend/template"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/outline"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
	"github.com/lanes/lanes/gen/internal/source/depend"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/source/platform"
	"github.com/lanes/lanes/internal/isa"
)

// Unit is the marked functions of a package that share a build constraint, and so a set of generated files.
type Unit struct {
	Package    *types.Package
	Constraint platform.Constraint
	Targets    []*target.Target // those that the constraint allows
	Functions  []*Function
	Sites      []front.Site
	Fset       *token.FileSet
	// Only is the architecture that the unit is limited to, and Except those that it leaves to such units.
	// Both are empty unless declarations differ between architectures.
	Only   string
	Except []string
	// Standalone is nil if the files import Lanes.
	Standalone *Standalone

	names                                       names // at package level: the user's on any platform, and ours
	suffix                                      string
	panics, yield, yieldIn, yieldInLoop, header string
}

// Function is a marked function and its code.
type Function struct {
	*load.Mark
	Instances []*Instance
	Assumes   *depend.Set
	Sources   []Source
	// Outline is set if Go runs the function. Each of Instances is then for one of its regions.
	Outline *Outline

	stem   string
	device string // the copy that starts its loops on a GPU
	hidden []hiddenRoot
	fits   string // the variable that says whether those are as they were
}

// Instance is a Function with its type parameters bound.
type Instance struct {
	TypeArgs []types.Type
	Region   *outline.Region // if only that is compiled
	Passed   []types.Type    // to and from the region
	Variants []*Variant      // one for each of Unit.Targets
	GPU      *GPUCode        // if the function is marked gpu

	stem, ptx string
}

// Variant is an Instance on one target.
type Variant struct {
	Target          *target.Target
	Link            target.Link
	Func            *ir.Func // prepared
	Args            []front.Arg
	Params, Results []*types.Var // as in front.Lowered
	Returned        []int
	// Lent has the sizes of the arguments that a parallel loop copies for other goroutines, and otherwise 0.
	Lent    []int64
	Code    *target.Code
	Reports []vectorize.Report
	// SourceLoops holds the for statements that it was made from, and whether each has a mark.
	SourceLoops map[token.Pos]bool
	// Idle says that the code gains nothing over Go's, and is left out.
	Idle   bool
	Richer []*Variant // further code for the CPUs that have some features, the best last

	richerSymbols map[isa.Bundle]string
	shared        bool // Link.Symbol is that of an earlier instance with the same code
}

// NewUnit returns a unit without functions. Its names will avoid the declared ones.
func NewUnit(pkg *types.Package, constraint platform.Constraint, targets []*target.Target, declared []string) *Unit {
	u := &Unit{Package: pkg, Constraint: constraint, names: names{}}
	for _, name := range declared {
		u.names[name] = true
	}
	for _, t := range targets {
		if _, ok := constraint.And(OnArch(t.Arch)).Satisfy(); ok {
			u.Targets = append(u.Targets, t)
		}
	}
	if constraint != "" {
		sum := sha256.Sum256([]byte(constraint))
		u.suffix = fmt.Sprintf("_%x", sum[:3])
	}
	u.panics = u.names.fresh("lanesPanic" + u.suffix)
	u.header = u.names.fresh("lanesHeader" + u.suffix)
	u.yield = u.names.fresh("lanesYield" + u.suffix)
	u.yieldIn = u.names.fresh("lanesYieldInKernel" + u.suffix)
	u.yieldInLoop = u.names.fresh("lanesYieldInLoop" + u.suffix)
	return u
}

// Arches returns the architectures of targets, each once.
func Arches(targets []*target.Target) []string {
	var arches []string
	for _, t := range targets {
		arches = append(arches, t.Arch)
	}
	return slices.Compact(arches)
}

// OnArch is when the assembly for an architecture is built.
func OnArch(arch string) platform.Constraint { return platform.Constraint(arch).And("!purego") }

var notInName = regexp.MustCompile(`[^\pL\p{Nd}]+`)

// Add adds a function with its variants named, and yet to be compiled.
func (u *Unit) Add(mark *load.Mark) *Function {
	f := &Function{Mark: mark}
	f.stem = u.names.fresh("lanes_" + strings.ReplaceAll(f.Name(), ".", "_"))
	f.fits = u.names.fresh(f.stem + "_fits")
	f.device = u.names.fresh(f.stem + "_device")
	u.addInstances(f, nil, f.stem)
	u.Functions = append(u.Functions, f)
	return f
}

func (u *Unit) addInstances(f *Function, region *outline.Region, stem string) {
	link := target.Link{Panic: u.panics, Yield: u.yield}
	if f.Kernel {
		link.Yield = u.yieldIn
	} else if region != nil && region.Parallel {
		link.Yield = u.yieldInLoop
	}
	for _, args := range f.Mark.Instances {
		instance := &Instance{TypeArgs: args, Region: region, stem: stem}
		if len(args) > 0 {
			instance.stem = u.names.fresh(stem + strings.TrimRight(notInName.ReplaceAllString(instance.Label(), "_"), "_"))
		}
		if f.GPU {
			instance.ptx = u.names.fresh(instance.stem + "_PTX")
		}
		for _, t := range u.Targets {
			link.Symbol = u.names.fresh(instance.stem + "_" + t.Level)
			instance.Variants = append(instance.Variants, &Variant{Target: t, Link: link, richerSymbols: u.richerSymbols(link.Symbol, t)})
		}
		f.Instances = append(f.Instances, instance)
	}
}

// richerSymbols reserves a name for each bundle, since variants are compiled side by side.
func (u *Unit) richerSymbols(stem string, t *target.Target) map[isa.Bundle]string {
	symbols := map[isa.Bundle]string{}
	for _, bundle := range t.Bundles[1:] {
		symbols[bundle] = u.names.fresh(stem + "_" + bundle.Name)
	}
	return symbols
}

// Name returns the twin's name, after its receiver's type if it has one.
func (f *Function) Name() string { return twinName(f.Mark) }

func twinName(mark *load.Mark) string {
	if receiver := load.ReceiverType(mark.Func); receiver != nil {
		return receiver.Obj().Name() + "." + mark.Twin
	}
	return mark.Twin
}

// ByName returns marks in the order for a unit. Its files, and the numbers of its panics, then do not depend on where functions stand.
func ByName(marks []*load.Mark) []*load.Mark {
	return slices.SortedStableFunc(slices.Values(marks), func(a, b *load.Mark) int { return strings.Compare(twinName(a), twinName(b)) })
}

// Variants returns the variants of all instances.
func (f *Function) Variants() []*Variant {
	var all []*Variant
	for _, instance := range f.Instances {
		all = append(all, instance.all()...)
	}
	return all
}

func (f *Function) instanceOf(v *Variant) *Instance {
	return f.Instances[slices.IndexFunc(f.Instances, func(i *Instance) bool { return slices.Contains(i.all(), v) })]
}

// all returns the variants of every target, each followed by its richer ones.
func (i *Instance) all() []*Variant {
	var all []*Variant
	for _, v := range i.Variants {
		all = append(append(all, v), v.Richer...)
	}
	return all
}

// AddRicher adds code that needs features, and was compiled with v's link. What was added before is preferred to it.
func (v *Variant) AddRicher(code *target.Code) {
	richer := *v
	richer.Code, richer.Link.Symbol, richer.Richer = code, v.richerSymbols[v.Target.PoorestWith(code.Needs)], nil
	code.Text = strings.Replace(code.Text, v.Link.Symbol, richer.Link.Symbol, 1)
	v.Richer = slices.Insert(v.Richer, 0, &richer)
}

// Label returns the type arguments in brackets, or "".
func (i *Instance) Label() string {
	if len(i.TypeArgs) == 0 {
		return ""
	}
	return "[" + join(i.TypeArgs, func(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }) + "]"
}

// on returns the variants for an architecture, the best first. Of those with the same code it keeps the one that asks least.
func (i *Instance) on(arch string) []*Variant {
	variants := slices.DeleteFunc(i.all(), func(v *Variant) bool { return v.Idle || v.Target.Arch != arch })
	variants = slices.CompactFunc(variants, func(v, w *Variant) bool { return v.Link.Symbol == w.Link.Symbol })
	slices.Reverse(variants)
	return variants
}

// share makes variants with the same code use one symbol, as those for int32 and uint32 often can.
func (f *Function) share() {
	symbols := map[string]string{}
	for _, v := range f.Variants() {
		if v.Idle || v.Func.Spread != nil { // that has Go code and a measured pace of its own
			continue
		}
		key := v.Target.ISA + v.stubSignature("") + strings.Replace(template.Expand(v.Code.Text), v.Link.Symbol, "", 1)
		if symbol, ok := symbols[key]; ok {
			v.Link.Symbol, v.shared = symbol, true
		}
		symbols[key] = v.Link.Symbol
	}
}

// names is a scope.
type names map[string]bool

// fresh declares name, or the nearest one that is free.
func (n names) fresh(name string) string {
	for n[name] || types.Universe.Lookup(name) != nil {
		name += "_"
	}
	n[name] = true
	return name
}

func join[T any](items []T, format func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return strings.Join(texts, ", ")
}
