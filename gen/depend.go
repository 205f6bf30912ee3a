package gen

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/digest"
	"github.com/lanes/lanes/gen/internal/twin"
)

// recordSource notes the declarations of its own package that f was compiled from. It refuses
// one that differs between platforms, because the same assembly runs on all of them.
func (u *unit) recordSource(f *twin.Function, inlined []*types.Func) error {
	from := map[string]bool{}
	var add func(object types.Object)
	add = func(object types.Object) {
		if _, isFunc := object.(*types.Func); isFunc || object == nil || object.Parent() != u.Package.Scope() || from[object.Name()] {
			return
		}
		from[object.Name()] = true
		for _, word := range u.folder.tokens.Mentions(object.Name()) {
			add(u.Package.Scope().Lookup(word))
		}
	}
	for _, fn := range inlined {
		if fn.Pkg() != u.Package {
			continue
		}
		if decl, ok := u.program.Decl(fn); ok {
			from[digest.FuncName(decl.Syntax)] = true
			for _, used := range decl.Info.Uses {
				add(used)
			}
		}
	}
	for _, instance := range f.Instances {
		for _, word := range digest.Tokens([]byte(instance.Label())) {
			add(u.Package.Scope().Lookup(word))
		}
	}
	f.From = slices.Sorted(maps.Keys(from))
	f.Digest = u.folder.tokens.Sum(f.From)

	for _, name := range f.From {
		var elsewhere ast.Node
		everywhere := false
		for _, s := range u.folder.sources {
			if node := s.declares[name]; node != nil && !s.isTest() {
				elsewhere, everywhere = node, everywhere || u.Constraint.Implies(s.constraint)
			}
		}
		if elsewhere != nil && !everywhere {
			return ir.Errorf(f.Decl.Name.Pos(), "%s uses %s, which depends on the platform (%s): declare it once, or give both files the same build constraint",
				f.Func.Name(), name, u.folder.position(elsewhere.Pos()))
		}
	}
	return nil
}
