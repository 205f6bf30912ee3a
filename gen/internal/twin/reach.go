package twin

import (
	"go/types"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/depend"
)

// needed lists the predeclared names that generated files use.
var needed = strings.Fields("bool int int8 int16 int32 uint32 float32 float64 string error true false nil len cap panic")

// CheckScope refuses a package that hides a name which generated code needs.
func (u *Unit) CheckScope() *ir.Error {
	for _, name := range needed {
		if object := u.Package.Scope().Lookup(name); object != nil {
			return ir.Errorf(object.Pos(), "%s", Hides(name))
		}
	}
	return nil
}

// Hides is the refusal of a declaration that hides a predeclared name.
func Hides(name string) string {
	return "this hides Go's own " + name + ", which generated code needs: give it another name"
}

// CheckReach refuses code that needs a variable or type which its twin cannot mention.
func (u *Unit) CheckReach(f *Function, args []front.Arg, sites []front.Site) *ir.Error {
	var objects []types.Object
	for _, arg := range args {
		if arg.Global != nil && arg.Global.Kind() == types.PackageVar {
			objects = append(objects, arg.Global)
		}
	}
	for _, site := range sites {
		if named, ok := site.Type.(interface{ Obj() *types.TypeName }); ok {
			objects = append(objects, named.Obj())
		}
	}
	for _, object := range objects {
		if !u.visible().CanName(object) {
			err := ir.Errorf(f.Decl.Name.Pos(), "%s uses %s.%s, which generated code in package %s cannot name: export it, or pass it as an argument",
				f.Func.Name(), object.Pkg().Name(), object.Name(), u.Package.Name())
			err.Other, err.OtherMessage = object.Pos(), object.Name()+" is declared here"
			return err
		}
	}
	return nil
}

func (u *Unit) visible() depend.Names { return depend.Names{Package: u.Package} }
