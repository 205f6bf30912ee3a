package gen

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/source/platform"
	"github.com/lanes/lanes/gen/internal/twin"
)

// builds returns those that run the code which u has for f.
func (u *unit) builds(f *twin.Function) platform.Constraint {
	runs := platform.Constraint("!purego && !race")
	if f.GPU {
		runs = runs.Or(twin.GPUHosts)
	}
	return u.Constraint.And(platform.Constraint(strings.Join(u.arches, " || "))).And(runs).And("!gccgo")
}

// recordSources notes, for the generated test, the declarations that f was compiled from.
func (u *unit) recordSources(f *twin.Function) error {
	for pkg, keys := range f.Assumes.Declarations {
		source, err := u.declarations.Read(pkg.Dir)
		if err != nil {
			return err
		}
		from := slices.Sorted(maps.Keys(keys))
		f.Sources = append(f.Sources, twin.Source{Package: u.locate(pkg), From: from, Digest: source.Sum(from)})
	}
	slices.SortFunc(f.Sources, func(a, b twin.Source) int { return cmp.Compare(a.Package, b.Package) })
	return nil
}

// locate returns a stale.Twin.Package. A module's folders stay together wherever it is copied.
func (u *unit) locate(pkg *load.Package) string {
	relative, err := filepath.Rel(u.pkg.Dir, pkg.Dir)
	if err != nil || pkg.Module() != u.pkg.Module() {
		return pkg.Types.Path()
	}
	if relative != "." && filepath.IsLocal(relative) {
		return "./" + filepath.ToSlash(relative)
	}
	return filepath.ToSlash(relative)
}

// refuseConflict refuses a function whose code would be wrong in a build that the Go compiler lets pass.
func (u *unit) refuseConflict(f *twin.Function) {
	if f.Assumes == nil || f.Assumes.Conflict == nil {
		return
	}
	conflict := f.Assumes.Conflict
	at := conflict.Position
	at.Filename = u.short(at.Filename)
	u.refuse(ir.Errorf(f.Decl.Name.Pos(), "%s uses %s, which depends on the platform or on build tags: "+
		"declare it once, or give the file of %[1]s a build constraint that leaves one declaration", f.Func.Name(), conflict.Name),
		fmt.Sprintf("\n\t%s: this one is for %s", at, conflict.Constraint))
}
