package depend

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/digest"
	"github.com/lanes/lanes/gen/internal/source/platform"
)

// declaredOnce notes that the code was made from the declaration of object, and from no other of its key.
func (w *walker) declaredOnce(object types.Object, key string, c cover) {
	w.record(object.Pkg(), key)
	w.compare(object, key, c)
}

func (w *walker) record(pkg *types.Package, key string) {
	loaded := w.program.Package(pkg)
	if w.isStandard(pkg) {
		return
	}
	if w.Declarations[loaded] == nil {
		w.Declarations[loaded] = map[string]bool{}
	}
	w.Declarations[loaded][key] = true
}

// compare looks for a build that declares key in another way than object's file does.
func (w *walker) compare(object types.Object, key string, c cover) {
	own, all := w.alternatives(object, key)
	for _, other := range all {
		w.ByRace = w.ByRace || slices.Contains(other.Constraint.Tags(), "race") && !w.isStandard(object.Pkg())
		if other != own && other.Meaning() != own.Meaning() && w.mayApply(object.Pkg(), other.Constraint) {
			w.differs(object.Pkg(), key, other, c)
			w.ByArch = w.ByArch || own.Constraint.TestsArch()
		}
	}
	if types.Universe.Lookup(key) != nil {
		w.alwaysDeclared(object, key, c)
	}
}

// alwaysDeclared looks for a build without the declaration of object, in which its name would mean something else.
// A missing declaration that nothing stands in for needs no care: that build fails.
func (w *walker) alwaysDeclared(object types.Object, key string, c cover) {
	own, all := w.alternatives(object, key)
	if own == nil {
		return
	}
	var without platform.Constraint
	for _, d := range all {
		if d.Constraint == "" {
			return
		}
		without = without.And(d.Constraint.Not())
	}
	if w.mayApply(object.Pkg(), without) {
		w.differs(object.Pkg(), key, own, c)
	}
}

// undeclared notes that no build may declare key in pkg.
func (w *walker) undeclared(pkg *types.Package, key string, c cover) {
	for _, other := range w.declarations(pkg, key) {
		if w.mayApply(pkg, other.Constraint) {
			w.differs(pkg, key, other, c)
		}
	}
}

// alternatives returns the declaration of object and all those of its key, or nothing if its file is in every build.
func (w *walker) alternatives(object types.Object, key string) (own *digest.Declaration, all []*digest.Declaration) {
	file := w.program.Package(object.Pkg()).FileOf(object.Pos())
	if file == nil {
		return nil, nil
	}
	path := w.program.Fset().File(file.FileStart).Name()
	if platform.Of(path, file) == "" {
		return nil, nil
	}
	all = w.declarations(object.Pkg(), key)
	i := slices.IndexFunc(all, func(d *digest.Declaration) bool { return d.Position.Filename == path })
	if i < 0 {
		return nil, nil
	}
	return all[i], all
}

func (w *walker) declarations(pkg *types.Package, key string) []*digest.Declaration {
	source, err := w.sources.Read(w.program.Package(pkg).Dir)
	if err != nil {
		panic(ir.Errorf(w.pos, "%v", err))
	}
	return source.Declarations(key)
}

// mayApply reports whether a file of pkg with constraint c can be in a build that runs the code.
// The tags of the standard library choose among implementations of one meaning, so they do not count.
func (w *walker) mayApply(pkg *types.Package, c platform.Constraint) bool {
	if w.isStandard(pkg) {
		return w.builds.OverlapsByDefault(c)
	}
	return w.builds.Overlaps(c, w.Oldest)
}

// differs notes a declaration by which builds differ. In the user's own package a difference between operating systems
// is a conflict even if it is asserted, since a refusal now is better than a package that cannot be built there.
func (w *walker) differs(pkg *types.Package, key string, other *digest.Declaration, c cover) {
	w.ByArch = w.ByArch || other.Constraint.TestsArch()
	if w.Conflict != nil || c == asserted && (pkg != w.Package || !other.Constraint.TestsOS()) {
		return
	}
	if pkg != w.Package {
		key = pkg.Name() + "." + key
	}
	w.Conflict = &Conflict{key, other.Position, other.Constraint}
}
