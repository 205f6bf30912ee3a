package twin

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// signature is a marked function's, with a usable name for everything in it.
type signature struct {
	*Function
	scope      names
	typeParams []string
	params     []variable // as front.Arg counts them: the receiver first
	results    []variable
	receivers  int // 0 or 1
}

type variable struct {
	name, typeName string
	typ            types.Type
	kept           string // names the variable that takes a result in memory until the assembly has returned, if that also reads it
}

// ownLocals are the variables that generated functions declare.
var ownLocals = strings.Fields("a b arg args box ctx err it kernel kind level on out q r recv result site t to v " +
	"backoff element elements end exit index next progress wait")

// isLocal reports whether some generated function may declare name.
func (u *Unit) isLocal(name string) bool {
	return slices.Contains(ownLocals, name) || slices.ContainsFunc(u.Functions, func(f *Function) bool {
		return f.Func.Scope().Lookup(name) != nil || f.Outline != nil && f.Outline.locals[name]
	})
}

func (f *file) signature(fn *Function) *signature {
	s := &signature{Function: fn, scope: maps.Clone(f.names)}
	declare := func(name, otherwise string) string {
		if name == "" || name == "_" {
			name = otherwise
		}
		return s.scope.fresh(name)
	}
	// Types mention their parameters by name, so those keep theirs.
	for _, param := range front.TypeParams(fn.Func) {
		name := param.Obj().Name()
		if name == "_" {
			name = s.scope.fresh("Blank")
		}
		s.scope[name], s.typeParams = true, append(s.typeParams, name)
	}
	for _, param := range front.Parameters(fn.Func.Signature()) {
		if param == fn.Func.Signature().Recv() {
			s.params, s.receivers = append(s.params, variable{name: declare(param.Name(), "recv"), typeName: s.receiverType(), typ: param.Type()}), 1
		} else {
			s.params = append(s.params, variable{name: declare(param.Name(), "arg"), typeName: f.declaredType(fn, param), typ: param.Type()})
		}
	}
	for result := range fn.Func.Signature().Results().Variables() {
		s.results = append(s.results, variable{name: declare(result.Name(), "result"), typeName: f.declaredType(fn, result), typ: result.Type()})
	}
	return s
}

func (s *signature) receiverType() string {
	name := load.ReceiverType(s.Func).Obj().Name() + brackets(strings.Join(s.typeParams[:s.receiverTypeParams()], ", "))
	if _, ok := types.Unalias(s.Func.Signature().Recv().Type()).(*types.Pointer); ok {
		return "*" + name
	}
	return name
}

// typeArgs returns the type parameters as arguments: "[T, U]", or "".
func (s *signature) typeArgs() string { return brackets(strings.Join(s.typeParams, ", ")) }

// receiverTypeParams counts the first of s.typeParams, which the receiver declares.
func (s *signature) receiverTypeParams() int { return s.Func.Signature().RecvTypeParams().Len() }

// instanceName returns the marked function's name, with the type parameters that are not the receiver's as arguments.
func (s *signature) instanceName() string {
	return s.Func.Name() + brackets(strings.Join(s.typeParams[s.receiverTypeParams():], ", "))
}

// typeParamList declares all the type parameters.
func (f *file) typeParamList(s *signature) string { return f.typeParamsFrom(s, 0) }

// typeParamsFrom declares the type parameters from the first on. The last comma keeps [P *T] from being read as an array.
func (f *file) typeParamsFrom(s *signature, first int) string {
	list := ""
	for i, param := range front.TypeParams(s.Func)[first:] {
		list += s.typeParams[first+i] + " " + f.typeName(param.Constraint()) + ","
	}
	return brackets(list)
}

func brackets(list string) string {
	if list == "" {
		return ""
	}
	return "[" + list + "]"
}

// open starts the twin, with the given parameters and results.
func (f *file) open(s *signature, params []variable, results string) {
	params = slices.Clone(params)
	if last := len(params) - 1; s.Func.Signature().Variadic() {
		params[last].typeName = "..." + strings.TrimPrefix(params[last].typeName, "[]")
	}
	f.openAs(s.Twin, s, params, results)
}

func (f *file) openAs(name string, s *signature, params []variable, results string) {
	if s.receivers == 1 {
		name = "(" + declarations(s.params[:1]) + ") " + name
	}
	f.line("func %s%s(%s) (%s) {", name, f.typeParamsFrom(s, s.receiverTypeParams()), declarations(params), results)
}

// declarations lists variables, with one type for neighbours that share it.
func declarations(vars []variable) string {
	texts := make([]string, len(vars))
	for i, v := range vars {
		texts[i] = v.name
		if i == len(vars)-1 || vars[i+1].typeName != v.typeName {
			texts[i] += " " + v.typeName
		}
	}
	return strings.Join(texts, ", ")
}

func nameOf(v variable) string { return v.name }

// sourceCall calls the marked function with one expression for each of s.params.
func (s *signature) sourceCall(params []variable) string {
	args := join(params[s.receivers:], nameOf)
	if s.Func.Signature().Variadic() {
		args += "..."
	}
	if s.receivers == 1 {
		return fmt.Sprintf("%s.%s(%s)", params[0].name, s.instanceName(), args)
	}
	return fmt.Sprintf("%s(%s)", s.instanceName(), args)
}

// doc writes the twin's doc comment: the source's own under the twin's name, and then a sentence of ours.
// A plain function that describes itself needs none about a source that its callers cannot see.
func (f *file) doc(s *signature, sentence string) {
	own := s.Decl.Doc.Text()
	if rest, ok := strings.CutPrefix(own, s.Func.Name()+" "); ok {
		own = s.Twin + " " + rest
	}
	switch {
	case !strings.HasPrefix(own, s.Twin+" "):
		own = s.Twin + " " + sentence + "\n\n" + own
	case s.Kernel || s.Func.Exported():
		own += "\nIt " + sentence
	}
	for line := range strings.SplitSeq(strings.TrimSpace(own), "\n") {
		f.line("// %s", line)
	}
}

// switchOnInstance returns a switch on the type arguments, which it leaves open. each gives the body of an instance's case.
func (f *file) switchOnInstance(s *signature, each func(*Instance) string) string {
	text := fmt.Sprintf("switch any((func(%s))(nil)).(type) {\n", strings.Join(s.typeParams, ", "))
	for _, instance := range s.Instances {
		text += fmt.Sprintf("case func(%s):\n%s\n", join(instance.TypeArgs, f.typeName), each(instance))
	}
	return text
}
