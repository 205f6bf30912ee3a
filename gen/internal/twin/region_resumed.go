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

// resumedLoop writes the source's loop, in which assembly and Go take turns.
func (w *regionWriter) resumedLoop() string {
	backoff, exit, progress := w.fresh("backoff"), w.names[front.Outcome], w.names[front.Progress]
	var h loopHead
	if loop, isFor := w.Node.(*ast.ForStmt); isFor {
		h = w.forHead(loop)
	} else {
		h = w.rangeHead(w.Node.(*ast.RangeStmt))
	}
	text := fmt.Sprintf("%s{\n%s%s%s, %s := 0, 0\n", anywhere, h.before, anywhere, h.wait, backoff)
	if w.Label != "" {
		text += w.Label + ":\n"
	}
	text += fmt.Sprintf("%sfor %s {\n%s%s\n%s%s", w.d.here, h.clauses, anywhere, h.turnEnds, w.run(w.isLong()), anywhere)
	if !w.Endless {
		text += fmt.Sprintf("if %s == %d {\nbreak\n}\n", exit, front.Finished)
	}
	text += fmt.Sprintf("%s, %s = 0, %[2]s>>1\nif %s < %d {\n%[2]s = (%[2]s<<2 | %[5]d) & %[6]d\n%[1]s = %[2]s\n}\n%[7]s",
		h.wait, backoff, progress, leastProgress, shortestWait, longestWait, h.catchUp)
	for i, c := range w.Continuations {
		text += fmt.Sprintf("%sif %s == %d {\n%s", anywhere, exit, front.FirstExit+i, w.continuation(c))
		if c.Completes {
			text += anywhere + "continue\n"
		}
		text += "}\n"
	}
	return fmt.Sprintf("%s%s%s}\n%s%s\n}\n}", text, anywhere, h.handOver, h.start, w.source(h.body))
}

func (w *regionWriter) fresh(name string) string { return w.copier.s.scope.fresh(name) }

// loopHead is the pieces of a loop that is resumed, in the order in which they run.
type loopHead struct {
	wait            string // names the iterations that Go makes in its turn, after the first
	before, clauses string
	turnEnds        string // opens the block that calls the assembly
	catchUp         string // with the assembly
	handOver        string // to Go, between two iterations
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
	h := loopHead{wait: w.fresh("wait"), clauses: clause(loop.Init) + "; ; " + clause(loop.Post), body: loop.Body}
	h.turnEnds = fmt.Sprintf("if %s--; %[1]s < 0 {", h.wait)
	if loop.Cond != nil {
		h.start = fmt.Sprintf("%sif !(%s) {\n%sbreak\n}\n", w.at(loop.Cond.Pos()), w.source(loop.Cond), anywhere)
	}
	return h
}

func (w *regionWriter) isOverInteger() bool { return w.Resume.Operand.Type() == types.Typ[types.Int] }

func (w *regionWriter) rangeEnd() string {
	if w.isOverInteger() {
		return w.names[w.Resume.Operand]
	}
	return "len(" + w.names[w.Resume.Operand] + ")"
}

// rangeHead gives Go's turn an end of its own, so that an iteration makes one comparison, as the source's does.
func (w *regionWriter) rangeHead(loop *ast.RangeStmt) loopHead {
	r, operand := w.Resume, w.source(w.Ranged)
	elements, next, turn, wait := w.names[r.Operand], w.names[r.Index], w.fresh("turn"), w.fresh("wait")
	if _, isInteger := w.Info.TypeOf(w.Ranged).Underlying().(*types.Basic); !isInteger && w.isOverInteger() {
		operand = "len(" + operand + ")"
	}
	upTo, turnEnd, element := func(end string) string { return end }, turn, elements+"["+next+"]"
	basic, isBasic := r.Operand.Type().Underlying().(*types.Basic)
	if _, isSlice := r.Operand.Type().Underlying().(*types.Slice); isSlice {
		upTo, turnEnd, element = func(end string) string { return elements + "[:" + end + "]" }, "len("+turn+")", turn+"["+next+"]"
	}
	h := loopHead{
		wait:     wait,
		before:   fmt.Sprintf("%s%s := %s\n%s%s := %s\n", w.at(w.Ranged.Pos()), elements, operand, anywhere, turn, upTo("0")),
		clauses:  fmt.Sprintf("%s := 0; ; %[1]s++", next),
		turnEnds: fmt.Sprintf("if uint(%s) >= uint(%s) {\nif %[1]s >= %[3]s {\nbreak\n}", next, turnEnd, w.rangeEnd()),
		catchUp: fmt.Sprintf("%s += %s\n%s = %s\nif %s-%[1]s > %[6]s+%[7]d {\n%[3]s = %[8]s\n}\n",
			next, w.names[front.Progress], turn, upTo(w.rangeEnd()), w.rangeEnd(), wait, shortestWait, upTo(next+"+1+"+wait)),
		handOver: next + "--\ncontinue\n",
		body:     loop.Body,
	}
	if isBasic && basic.Info()&types.IsString != 0 {
		size := w.fresh("size")
		element = w.fresh("decoded")
		h.start = fmt.Sprintf("%s%s, %s = %s.DecodeRuneInString(string(%s[%s:]))\n", anywhere, element, size, w.use("unicode/utf8", "utf8"), elements, next)
		h.before += fmt.Sprintf("%s, %s := rune(0), 0\n_ = %[1]s\n", element, size)
		h.clauses = fmt.Sprintf("%s := 0; ; %[1]s += %s", next, size)
		h.catchUp, h.handOver = h.catchUp+h.start, ""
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
