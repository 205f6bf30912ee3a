package gen

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/pipeline"
	"github.com/lanes/lanes/gen/internal/source/depend"
	"github.com/lanes/lanes/gen/internal/source/platform"
	"github.com/lanes/lanes/gen/internal/twin"
)

// unit is the functions that share a build constraint, on a platform that meets it.
type unit struct {
	view
	*twin.Unit
	front     *front.Compiler
	analyzer  *depend.Analyzer
	arches    []string // those that it is for, whether or not its constraint allows them
	maxValues int      // of a lowering, if it is to be less than the limit
	queued    []func()
}

// group is the files with marked functions that share a build constraint.
type group struct {
	*folder
	constraint platform.Constraint
	paths      []string
	declared   []string // the names in the whole folder
}

// compile sorts the marked functions into units, and starts those.
func (f *folder) compile() error {
	var declared []string
	marked := map[platform.Constraint][]string{}
	for _, s := range f.sources {
		declared = slices.AppendSeq(declared, maps.Keys(s.declares))
		for _, compile := range s.directives.Compiles {
			if !s.isTest() {
				declared, marked[s.constraint] = append(declared, compile.Names()...), append(marked[s.constraint], s.path)
			}
		}
	}
	for _, constraint := range slices.Sorted(maps.Keys(marked)) {
		units, err := group{f, constraint, marked[constraint], declared}.lower()
		if err != nil {
			return err
		}
		for _, u := range units {
			u.start()
		}
		f.units = append(f.units, units...)
	}
	return nil
}

// lower returns one unit for all architectures, which then share the loading and the early passes.
// Only if the code uses a declaration that differs between them does each get a unit of its own.
func (g group) lower() ([]*unit, error) {
	shared, err := g.lowerFor(pipeline.Targets())
	if err != nil {
		return nil, err
	}
	arches := twin.Arches(shared.Targets)
	byArch := slices.ContainsFunc(shared.Functions, func(f *twin.Function) bool { return f.Assumes != nil && f.Assumes.ByArch })
	if !byArch || len(arches) < 2 {
		return []*unit{shared}, nil
	}
	units := make([]*unit, len(arches))
	for i, arch := range arches {
		units[i], err = g.lowerFor(slices.DeleteFunc(pipeline.Targets(), func(t *target.Target) bool { return t.Arch != arch }))
		if err != nil {
			return nil, err
		}
		if i == 0 {
			units[i].Except = arches[1:]
		} else {
			units[i].Only = arch
		}
	}
	return units, nil
}

// lowerFor lowers the group with the declarations of the first of targets that its constraint allows.
func (g group) lowerFor(targets []*target.Target) (*unit, error) {
	arches := twin.Arches(targets)
	where, _ := g.constraint.Satisfy()
	for _, arch := range slices.Backward(arches) {
		if p, ok := g.constraint.And(twin.OnArch(arch)).Satisfy(); ok {
			where = p
		}
	}
	view, err := g.on(where)
	if err != nil {
		return nil, err
	}
	u := &unit{view: view, arches: arches, Unit: twin.NewUnit(view.pkg.Types, g.constraint, targets, g.declared)}
	u.Standalone = g.standalone
	for _, mark := range twin.ByName(view.pkg.Marks) {
		if slices.Contains(g.paths, view.program.Fset().File(mark.Pos).Name()) {
			u.Add(mark)
		}
	}
	u.lowerAll()
	return u, nil
}

// queue keeps work until it is known that the unit is not replaced by one for each architecture.
func (u *unit) queue(work func()) { u.queued = append(u.queued, work) }

// start hands the unit's work to the workers.
func (u *unit) start() {
	for _, f := range u.Functions {
		u.refuseConflict(f)
	}
	for _, work := range u.queued {
		u.spawn(work)
	}
	u.queued = nil
}
