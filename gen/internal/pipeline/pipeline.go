// Package pipeline lists the compiler's passes, from the front end's IR to assembly.
package pipeline

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/amd64"
	"github.com/lanes/lanes/gen/internal/backend/arm64"
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/pass/address"
	"github.com/lanes/lanes/gen/internal/pass/automark"
	"github.com/lanes/lanes/gen/internal/pass/bitfields"
	"github.com/lanes/lanes/gen/internal/pass/countloops"
	"github.com/lanes/lanes/gen/internal/pass/deadstore"
	"github.com/lanes/lanes/gen/internal/pass/dotproducts"
	"github.com/lanes/lanes/gen/internal/pass/formbranches"
	"github.com/lanes/lanes/gen/internal/pass/forwardcopies"
	"github.com/lanes/lanes/gen/internal/pass/hoistbranches"
	"github.com/lanes/lanes/gen/internal/pass/hoistchecks"
	"github.com/lanes/lanes/gen/internal/pass/itemloops"
	"github.com/lanes/lanes/gen/internal/pass/lowerchecks"
	"github.com/lanes/lanes/gen/internal/pass/mergeloads"
	"github.com/lanes/lanes/gen/internal/pass/mergestores"
	"github.com/lanes/lanes/gen/internal/pass/narrow"
	"github.com/lanes/lanes/gen/internal/pass/pairloads"
	"github.com/lanes/lanes/gen/internal/pass/parallel"
	"github.com/lanes/lanes/gen/internal/pass/peel"
	"github.com/lanes/lanes/gen/internal/pass/preempt"
	"github.com/lanes/lanes/gen/internal/pass/prefetch"
	"github.com/lanes/lanes/gen/internal/pass/reassociate"
	"github.com/lanes/lanes/gen/internal/pass/reroll"
	"github.com/lanes/lanes/gen/internal/pass/restructure"
	"github.com/lanes/lanes/gen/internal/pass/scaledsums"
	"github.com/lanes/lanes/gen/internal/pass/schedule"
	"github.com/lanes/lanes/gen/internal/pass/simplify"
	"github.com/lanes/lanes/gen/internal/pass/slp"
	"github.com/lanes/lanes/gen/internal/pass/split"
	"github.com/lanes/lanes/gen/internal/pass/stripmine"
	"github.com/lanes/lanes/gen/internal/pass/tinynests"
	"github.com/lanes/lanes/gen/internal/pass/unitstride"
	"github.com/lanes/lanes/gen/internal/pass/unmask"
	"github.com/lanes/lanes/gen/internal/pass/unrollcounted"
	"github.com/lanes/lanes/gen/internal/pass/unrolljam"
	"github.com/lanes/lanes/gen/internal/pass/vectorize"
)

// The passes that change how a function is interpreted.
const (
	ItemLoops = "itemloops" // a kernel then runs a whole box
	Vectorize = "vectorize" // inactive lanes are poison, until the next pass
)

// Targets returns the CPU targets, each architecture's from the lowest level up.
func Targets() []*target.Target { return []*target.Target{amd64.AVX2(), amd64.AVX512(), arm64.NEON()} }

// Shared returns the passes that all CPU targets share. A comment says why a pass stands where it does.
func Shared() []pass.Pass {
	return []pass.Pass{
		pass.New("forwardcopies", forwardcopies.Run), // simplify would unroll the loops over them
		pass.New("simplify", simplify.Run),
		pass.New("storable", simplify.RefuseUnstorable), // simplify has moved to registers all that it can
		pass.New("blocksizes", unitstride.BlockSizes),   // countloops then finds constant steps
		pass.New("countloops", countloops.Run),          // simplify has dropped the checks that the loops' conditions settle
		pass.New(ItemLoops, itemloops.Run),              // from here on, a kernel is loops like any others
		pass.New("simplify", simplify.Run),
		pass.New("parallel", parallel.Run),     // simplify has turned inductions into functions of the counters
		pass.New("mergeloads", mergeloads.Run), // countloops has given the addresses their strides
		pass.New("splitwindows", mergeloads.SplitWindows),
		pass.New("hoistbranches", hoistbranches.Run), // simplify has turned the cheap ones into selects
		pass.New("tinynests", tinynests.Run),         // its cold copies get no marks
		pass.New("automark", automark.Run),           // simplify has unrolled the short loops
		pass.New("unitstride", unitstride.Run),
		pass.New("reroll", reroll.Run), // automark has given its loops a step of 1
		pass.New("stripmine", stripmine.Run),
		pass.New("restructure", func(f *ir.Func) *ir.Func { return restructure.Run(f, amd64.AVX2().Costs) }),
		pass.New("reassociate", reassociate.Run), // restructure has brought recurrences out of memory
		pass.New("peel", peel.Run),
		pass.New("deadstore", deadstore.Run),
		pass.New("split", split.Run),
		pass.New("hoistchecks", hoistchecks.Run), // split has taken checks out of branches, so every iteration reaches them
		pass.New("pairloads", pairloads.Run),     // the passes above follow each element by itself
	}
}

// BeforeParallel returns the shared passes in front of the one that prepares a parallel loop.
func BeforeParallel() []pass.Pass {
	return Shared()[:slices.IndexFunc(Shared(), func(p pass.Pass) bool { return p.Name == "parallel" })]
}

// For returns the passes that follow Shared on t. They append to reports.
func For(t *target.Target, reports *[]vectorize.Report) []pass.Pass {
	return []pass.Pass{
		pass.New("choose", func(f *ir.Func) *ir.Func { return vectorize.Choose(f, t, reports) }),
		pass.New("version", hoistchecks.Version), // it leaves the Prechecks inside a chosen loop to the vectoriser
		pass.New(Vectorize, func(f *ir.Func) *ir.Func { return vectorize.Run(f, t, reports) }),
		pass.New("simplify", simplify.Run),
		pass.New("joinwindows", mergeloads.JoinWindows),
		pass.New(packs, slp.Run),                                                                  // its vectors would keep a loop around them scalar
		pass.New("scaledsums", func(f *ir.Func) *ir.Func { return scaledsums.Run(f, t.Traits) }),  // vectorize and slp have made the reductions
		pass.New("matrices", func(f *ir.Func) *ir.Func { return dotproducts.FromMatrices(f, t) }), // narrow would hide the products
		pass.New("hoistchecks", hoistchecks.InKernel),
		pass.New("unrolljam", func(f *ir.Func) *ir.Func { return unrolljam.Run(f, t) }), // it interleaves vector code
		pass.New("narrow", narrow.Run),
		pass.New("simplify", simplify.Run),
		pass.New("bitfields", func(f *ir.Func) *ir.Func { return bitfields.Run(f, t.Traits) }), // narrow has made the trees as cheap as they get
		pass.New("deadstore", deadstore.Run),                                                   // simplify has forwarded stores to loads, so fewer are read
		pass.New("unmask", func(f *ir.Func) *ir.Func { return unmask.Run(f, t) }),              // its loads would keep dead stores alive
		pass.New("prefetch", prefetch.Run),
		pass.New("prefetchrows", prefetch.JammedRows),
		pass.New("mixsigns", func(f *ir.Func) *ir.Func { return dotproducts.MixSigns(f, t) }),           // narrow has made the factors bytes
		pass.New("strength", func(f *ir.Func) *ir.Func { return simplify.ReduceStrength(f, t.Traits) }), // the analyses read the plain forms
		pass.New("evenodd", func(f *ir.Func) *ir.Func { return narrow.EvenOdd(f, t.Traits) }),
		pass.New("unpack", func(f *ir.Func) *ir.Func { return pairloads.Unpack(f, t.Traits) }), // narrow has chosen the halves' widths
		pass.New("mergestores", mergestores.Run),                                               // simplify forwards no store to a load of another width
		pass.New("frame", refuseLargeFrame),                                                    // each lane has its arrays by now
		pass.New("formbranches", formbranches.Run),                                             // simplify would flatten them again
		pass.New("unrollcounted", unrollcounted.Run),                                           // formbranches has decided which loops have arms
		pass.New("preempt", preempt.Run),                                                       // it weighs the loops, which change no more
		pass.New("lowerchecks", lowerchecks.Run),                                               // it drops what the analyses need
		pass.New("legalize", t.Legalize),
		pass.New("lower", t.Lower),
		pass.New("chains", formbranches.ShortenChains),                                          // the rules of simplify would undo it
		pass.New("address", func(f *ir.Func) *ir.Func { return address.Run(f, t.IndexScales) }), // each piece of a vector has its offset
		pass.New("schedule", func(f *ir.Func) *ir.Func { return schedule.Run(f, t) }),           // a copy would hoist what it sinks
	}
}

// Inspector may refuse what a target's passes made; a nil one never does. The checkpoints are the function after vectorize,
// and at the last stage that has none of the target's own instructions.
type Inspector func(t *target.Target, checkpoints []pass.Stage) error

// Prepare runs the shared passes. A kernel's needs are then final.
func Prepare(f *ir.Func) (*ir.Func, error) { return pass.Apply(f, Shared()) }

// Compile turns a prepared function, which it leaves as it is, into assembly for t.
func Compile(prepared *ir.Func, t *target.Target, link target.Link, inspect Inspector) (*target.Code, []vectorize.Report, error) {
	f, reports, err := Finish(prepared, t, inspect)
	if err != nil {
		return nil, nil, err
	}
	code, err := t.Assemble(f, link)
	return code, reports, err
}

// Finish runs the passes for t, and returns what Assemble takes.
func Finish(prepared *ir.Func, t *target.Target, inspect Inspector) (*ir.Func, []vectorize.Report, error) {
	var reports []vectorize.Report
	var vectorized, portable pass.Stage
	f, err := pass.Trace(prepared, For(t, &reports), func(stage pass.Stage) {
		if stage.Pass == Vectorize {
			vectorized = stage
		}
		if !stage.Func.Body.Has(ir.Native.Is) {
			portable = stage
		}
	})
	if err == nil && inspect != nil {
		err = inspect(t, []pass.Stage{vectorized, portable})
	}
	return f, reports, err
}
