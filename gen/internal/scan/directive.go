package scan

import (
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// directive returns the line to write above fn.
func (s *scanner) directive(fn *types.Func, fast bool, instances [][]types.Type) string {
	words := []string{"//lanes:compile", twinName(fn)}
	if fast {
		words = append(words, "fast")
	}
	for i, param := range front.TypeParams(fn) {
		var list []string
		for _, args := range instances {
			if text := typeText(s.program, fn, args[i]); !slices.Contains(list, text) {
				list = append(list, text)
			}
		}
		words = append(words, param.Obj().Name()+"="+strings.Join(list, ","))
	}
	return strings.Join(words, " ")
}

// twinName returns a free name, which is exported only if that of fn is.
func twinName(fn *types.Func) string {
	isTaken := func(name string) bool {
		if receiver := fn.Signature().Recv(); receiver != nil {
			member, _, _ := types.LookupFieldOrMethod(receiver.Type(), true, fn.Pkg(), name)
			return member != nil
		}
		return fn.Pkg().Scope().Lookup(name) != nil
	}
	name := fn.Name() + "Lanes"
	for isTaken(name) {
		name += "_"
	}
	return name
}

// typeText writes t as the file of fn would.
func typeText(program *load.Program, fn *types.Func, t types.Type) string {
	file := program.Package(fn.Pkg()).FileOf(fn.Pos())
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == fn.Pkg() {
			return ""
		}
		for _, spec := range file.Imports {
			if spec.Name != nil && spec.Path.Value == `"`+pkg.Path()+`"` {
				return spec.Name.Name
			}
		}
		return pkg.Name()
	})
}

// canWrite reports whether a directive above fn can list t.
func canWrite(program *load.Program, fn *types.Func, t types.Type) bool {
	written := program.TypeIn(fn, typeText(program, fn, t))
	return written != nil && types.Identical(written, t)
}
