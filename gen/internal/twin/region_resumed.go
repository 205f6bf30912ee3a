package twin

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/lanes/lanes/gen/internal/front"
)

// Assembly that gets through fewer iterations than leastProgress has cost more than it saved. Go then keeps the loop for a while,
// and for twice as long each time: exponential backoff.
const (
	leastProgress = 64
	shortestWait  = 15
	longestWait   = 1<<12 - 1
)

// resumedLoop writes the source's loop, with the assembly in front of each iteration.
func (w *regionWriter) resumedLoop() string {
	scope := w.copier.s.scope
	wait, backoff, exit, progress := scope.fresh("wait"), scope.fresh("backoff"), w.names[front.Outcome], w.names[front.Progress]
	var h loopHead
	if loop, isFor := w.Node.(*ast.ForStmt); isFor {
		h = w.forHead(loop)
	} else {
		h = w.rangeHead(w.Node.(*ast.RangeStmt))
	}
	text := fmt.Sprintf("%s{\n%s%s%s, %s := 0, 0\n", anywhere, h.before, anywhere, wait, backoff)
	if w.Label != "" {
		text += w.Label + ":\n"
	}
	tries := wait + " < 0"
	if long := w.isLong(); long != "" {
		tries += " && " + long
	}
	text += fmt.Sprintf("%sfor %s {\n%[1]sif %[3]s--; %[4]s {\n%[5]s%[6]s", w.d.here, h.clauses, wait, tries, w.run(""), anywhere)
	if !w.Endless {
		text += fmt.Sprintf("if %s == %d {\nbreak\n}\n", exit, front.Finished)
	}
	text += fmt.Sprintf("%s%s >>= 1\nif %s < %d {\n%[2]s = (%[2]s<<2 | %[5]d) & %[6]d\n%[7]s = %[2]s\n}\n", h.advance, backoff, progress, leastProgress, shortestWait, longestWait, wait)
	for i, c := range w.Continuations {
		text += fmt.Sprintf("%sif %s == %d {\n%s", anywhere, exit, front.FirstExit+i, w.continuation(c))
		if c.Completes {
			text += anywhere + "continue\n"
		}
		text += "}\n"
	}
	return fmt.Sprintf("%s}\n%s%s\n}\n}", text, h.start, w.source(h.body))
}

// loopHead is the pieces of a loop that is resumed.
type loopHead struct {
	before, clauses string
	advance         string // catches up with the assembly
	start           string // of an iteration that Go runs
	body            *ast.BlockStmt
}

func (w *regionWriter) forHead(loop *ast.ForStmt) loopHead {
	clause := func(s ast.Stmt) string {
		if s == nil {
			return ""
		}
		return w.source(s)
	}
	h := loopHead{clauses: clause(loop.Init) + "; ; " + clause(loop.Post), body: loop.Body}
	if loop.Cond != nil {
		h.start = fmt.Sprintf("%sif !(%s) {\n%sbreak\n}\n", w.at(loop.Cond.Pos()), w.source(loop.Cond), anywhere)
	}
	return h
}

func (w *regionWriter) rangeEnd() string {
	if w.Resume.Operand.Type() == types.Typ[types.Int] {
		return w.names[w.Resume.Operand]
	}
	return "len(" + w.names[w.Resume.Operand] + ")"
}

func (w *regionWriter) rangeHead(loop *ast.RangeStmt) loopHead {
	r, operand := w.Resume, w.source(w.Ranged)
	elements, next := w.names[r.Operand], w.names[r.Index]
	if _, isInteger := w.Info.TypeOf(w.Ranged).Underlying().(*types.Basic); !isInteger && r.Operand.Type() == types.Typ[types.Int] {
		operand = "len(" + operand + ")"
	}
	h := loopHead{
		before:  fmt.Sprintf("%s%s := %s\n", w.at(w.Ranged.Pos()), elements, operand),
		clauses: fmt.Sprintf("%s := 0; ; %[1]s++", next),
		advance: fmt.Sprintf("%s += %s\n", next, w.names[front.Progress]),
		start:   fmt.Sprintf("%sif uint(%s) >= uint(%s) {\nbreak\n}\n", anywhere, next, w.rangeEnd()),
		body:    loop.Body,
	}
	if r.Operand.Type() == types.Typ[types.Int] {
		h.start = fmt.Sprintf("%sif %s >= %s {\nbreak\n}\n", anywhere, next, elements)
	}
	element := elements + "[" + next + "]"
	if basic, ok := r.Operand.Type().Underlying().(*types.Basic); ok && basic.Info()&types.IsString != 0 {
		size := w.copier.s.scope.fresh("size")
		element = w.copier.s.scope.fresh("decoded")
		decode := fmt.Sprintf("%s, %s = %s.DecodeRuneInString(string(%s[%s:]))\n", element, size, w.use("unicode/utf8", "utf8"), elements, next)
		h.before += fmt.Sprintf("%s%s, %s := rune(0), 0\n_ = %[2]s\n", anywhere, element, size)
		h.clauses = fmt.Sprintf("%s := 0; ; %[1]s += %s", next, size)
		h.advance, h.start = h.advance+decode, h.start+decode
	}
	var targets, values []string
	for i, e := range []ast.Expr{r.Key, r.Value} {
		if name, _ := e.(*ast.Ident); e != nil && (name == nil || name.Name != "_") {
			targets, values = append(targets, w.source(e)), append(values, []string{next, element}[i])
		}
	}
	if len(targets) > 0 {
		h.start += fmt.Sprintf("%s%s %s %s\n", w.d.here, strings.Join(targets, ", "), loop.Tok, strings.Join(values, ", "))
	}
	return h
}
