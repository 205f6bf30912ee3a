package twin

import (
	"go/types"

	"github.com/lanes/lanes/gen/internal/source/depend"
)

// selection asserts at which depth a name is found. Go takes the shallowest member of a name, and refuses a tie.
// So a probe embeds the type beside a rival field of that name, and the selector says which of them is shallower.
func (a *asserter) selection(s depend.Selection) {
	name := s.Member.Name()
	a.subject = "the meaning of " + name
	if s.Depth > 0 && a.once("hidden", a.spell(s.In), name) { // a rival one level above the member must win
		probe, rival := a.probe(s.In, name, s.Depth-1)
		a.state("var _ *%s = %s{}.%s", rival, probe, name)
	}
	method, isMethod := s.Member.(*types.Func)
	if isMethod && a.once("own", method.Origin().FullName()) { // one below it must lose
		probe, _ := a.probe(s.Owner, name, 1)
		a.state("_ = (*%s).%s", probe, name)
	}
}

// probe declares a struct that embeds t and a field that lies as deep as the members of t at depth.
// It returns the names of that struct and of the type that the field points to.
func (a *asserter) probe(t types.Type, name string, depth int) (probe, rival string) {
	subject, rival := a.local(), a.local()
	a.state("type %s = %s", subject, a.spell(t))
	a.state("type %s struct{ %s *%[1]s }", rival, name)
	inner := rival
	for range depth {
		outer := a.local()
		a.state("type %s struct{ %s }", outer, inner)
		inner = outer
	}
	probe = a.local()
	a.state("type %s struct{ %s; %s }", probe, subject, inner)
	return probe, rival
}
