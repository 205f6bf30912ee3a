package twin

import (
	"strings"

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

func (u *Unit) visible() depend.Names { return depend.Names{Package: u.Package} }
