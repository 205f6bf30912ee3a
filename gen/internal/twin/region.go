package twin

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/outline"
)

// declined is the outcome of a region whose assembly has not run.
const declined = -1

// regionWriter writes the Go around one region. It always holds the source's own text too: for other CPUs, for short loops,
// and for escape analysis, which finds there every flow of a pointer that the assembly has.
type regionWriter struct {
	*copier
	*outline.Region
	d     *dispatch
	names map[*types.Var]string // of what the source does not declare around it
}

// region returns the text in place of r, or "" if it has no code here.
func (c *copier) region(r *outline.Region) string {
	part := *c.fn
	part.Instances = slices.DeleteFunc(slices.Clone(part.Instances), func(i *Instance) bool { return i.Region != r })
	if !part.hasCode(c.arch) {
		return ""
	}
	outer := c.s.scope
	c.s.scope = maps.Clone(outer)
	defer func() { c.s.scope = outer }()
	s := &signature{Function: &part, scope: c.s.scope, typeParams: c.s.typeParams}
	w := &regionWriter{c, r, &dispatch{file: c.file, signature: s, level: s.scope.fresh("level"), here: c.at(r.Node.Pos())}, map[*types.Var]string{}}
	for _, v := range r.ExitResults() {
		w.names[v] = s.scope.fresh(v.Name())
	}
	if r.Ranged != nil {
		w.names[r.Resume.Operand], w.names[r.Resume.Index] = s.scope.fresh("elements"), s.scope.fresh("next")
	}
	for _, v := range r.Inputs {
		s.params = append(s.params, w.variable(v))
	}
	for _, v := range r.Results() {
		result := w.variable(v)
		if slices.Contains(r.Outputs, v) {
			result.kept = s.scope.fresh(result.name)
		}
		s.results = append(s.results, result)
	}
	switch {
	case r.Statement == nil:
		return w.call()
	case r.Resume == nil:
		return w.wholeLoop()
	}
	return w.resumedLoop()
}

func (w *regionWriter) variable(v *types.Var) variable {
	name, isOurs := w.names[v]
	if !isOurs {
		name = w.global(v)
	}
	return variable{name: name, typeName: w.typeName(v.Type()), typ: v.Type()}
}

// run declares the region's own results, and calls the assembly if the CPU has any and condition holds.
func (w *regionWriter) run(condition string) string {
	text := fmt.Sprintf("%s%s := %d\n", anywhere, w.names[front.Outcome], declined)
	for _, v := range w.ExitResults()[1:] {
		text += fmt.Sprintf("var %s %s\n", w.names[v], w.typeName(v.Type()))
	}
	active := w.asmABI() + ".Active()"
	if w.onDevice != "" {
		active = w.onDevice + ".Level()"
	}
	call := fmt.Sprintf("%s%s%s := %s\n%s", anywhere, w.assertTypes(), w.d.level, active, w.d.choose())
	if w.onDevice != "" {
		call += fmt.Sprintf("\n%s.Require(%s != %d)", w.onDevice, w.names[front.Outcome], declined)
	}
	if condition == "" {
		return text + call + "\n"
	}
	return text + fmt.Sprintf("%sif %s {\n%s\n}\n", w.d.here, condition, call)
}

// assertTypes stops the build if the type of a variable changes, since Go may have taken it from anywhere.
// The assertions have the generated file's lines, or a linter would blame the source for their style.
func (w *regionWriter) assertTypes() (text string) {
	visible := w.visible()
	for _, v := range slices.Concat(w.Inputs, w.Shared) {
		x, isParameter := w.variable(v), v.Kind() == types.ParamVar && w.names[v] == "" || v.Kind() == types.RecvVar
		spelt := x.typeName
		if visible.CanSpell(v.Type()) {
			spelt = visible.Spell(v.Type(), w.qualifier)
		}
		_, isStruct := v.Type().Underlying().(*types.Struct)
		_, isArray := v.Type().Underlying().(*types.Array)
		switch {
		case isParameter && spelt == strings.ReplaceAll(strings.ReplaceAll(x.typeName, "byte", "uint8"), "rune", "int32"):
		case w.Resume != nil && v == w.Resume.Index:
		case isStruct || isArray || slices.Contains(w.Shared, v): // it may hold a lock
			text += fmt.Sprintf("%svar _ *%s = &%s\n%s", itself, spelt, x.name, anywhere)
		default:
			text += fmt.Sprintf("%svar _ %s = %s\n%s", itself, spelt, x.name, anywhere)
		}
	}
	return text
}

// call returns an expression. A literal that is called at once keeps the call's place in the order of evaluation.
func (w *regionWriter) call() string {
	values := join(w.Values, func(v *types.Var) string { return w.names[v] })
	source := w.source(w.Node)
	if values != "" {
		source = w.d.here + "return " + source
	}
	return fmt.Sprintf("func() (%s) {\n%sif %s != %d {\nreturn %s\n}\n%s\n%s}()",
		join(w.Values, func(v *types.Var) string { return w.typeName(v.Type()) }), w.run(""), w.names[front.Outcome], declined, values,
		source, w.at(w.Node.End()))
}

// wholeLoop writes a switch on the outcome, with the source's loop for its default.
func (w *regionWriter) wholeLoop() string {
	exit, done := w.names[front.Outcome], w.newLabel("loop")
	w.redirect(w.Region, done.jump(token.BREAK), nil)
	run, cases := w.run(w.isLong()), w.cases()
	w.redirect(w.Region, nil, nil)
	switch {
	case w.Endless:
	case cases == "":
		return fmt.Sprintf("%s{\n%s%[1]sif %[3]s == %[4]d {\n%[5]s\n}\n}", anywhere, run, exit, declined, w.source(w.Statement))
	default:
		cases = fmt.Sprintf("case %d:\n%s", front.Finished, cases)
	}
	return fmt.Sprintf("%s{\n%s%[1]s%[3]sswitch %[4]s {\n%[5]s%[1]sdefault:\n%[6]s\n}\n}", anywhere, run, done.declaration(), exit, cases, w.source(w.Statement))
}

// cases writes one for each exit.
func (w *regionWriter) cases() (text string) {
	for i, c := range w.Continuations {
		text += fmt.Sprintf("%scase %d:\n%s", anywhere, front.FirstExit+i, w.continuation(c))
	}
	return text
}

func (w *regionWriter) fresh(name string) string { return w.s.scope.fresh(name) }

// isLong returns the test of whether the loop is long enough to gain, or "".
func (w *regionWriter) isLong() string {
	count := w.Count
	integer := func(e ast.Expr) string {
		if _, isBinary := e.(*ast.BinaryExpr); w.Info.TypeOf(e) == types.Typ[types.Int] && !isBinary {
			return w.source(e)
		}
		return "int(" + w.source(e) + ")"
	}
	switch {
	case count == nil:
		return ""
	case count.OfLength:
		return fmt.Sprintf("len(%s) >= %d", w.source(count.To), count.Least)
	case count.From == nil:
		return fmt.Sprintf("%s >= %d", integer(count.To), count.Least)
	}
	return fmt.Sprintf("%s - %s >= %d", integer(count.To), integer(count.From), count.Least)
}

// continuation writes the rest of an iteration.
func (w *regionWriter) continuation(c *outline.Continuation) (text string) {
	declarations := map[token.Pos]string{} // one may use, or hide, the name of another
	for _, v := range c.Variables {
		declarations[v.Pos()] = fmt.Sprintf("%s%s := %s\n", anywhere, w.global(v.Var), w.names[v.Var])
		if !v.IsRead {
			declarations[v.Pos()] += fmt.Sprintf("_ = %s\n", w.global(v.Var))
		}
	}
	for _, s := range c.Constants {
		declarations[s.Pos()] = w.source(s) + "\n"
	}
	for _, pos := range slices.Sorted(maps.Keys(declarations)) {
		text += declarations[pos]
	}
	if c.Inner != nil {
		text += anywhere + "{\n" + w.continuation(c.Inner) + "}\n"
	}
	for _, s := range c.Rest {
		text += w.source(s) + "\n"
	}
	if c.Breaks {
		return anywhere + "switch {\ndefault:\n" + text + "}\n"
	}
	return text
}

func (f *file) declareHeader() {
	if f.usesHeader {
		f.line("// %s has the layout of a slice. A string and a pointer are its first fields.", f.header)
		f.line("type %s struct {\ndata %s.Pointer\nlength, capacity int\n}\n", f.header, f.unsafe())
	}
}
