package twin

import (
	"fmt"
	"go/ast"
	"go/token"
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

// resumedLoop writes a loop in which Go and assembly take turns. Go's turn is a loop of its own, so that it is compiled as the source's is.
func (w *regionWriter) resumedLoop() string {
	wait, backoff, exit, progress := w.fresh("wait"), w.fresh("backoff"), w.names[front.Outcome], w.names[front.Progress]
	turns, goes, iteration := w.newLabel("turns"), w.newLabel("turn"), w.newLabel("iteration")
	var t turn
	w.redirect(w.Region, turns.jump(token.BREAK), goes.jump(token.CONTINUE))
	if loop, isFor := w.Node.(*ast.ForStmt); isFor {
		t = w.forTurn(loop, wait, turns)
	} else {
		t = w.rangeTurn(w.Node.(*ast.RangeStmt), wait)
	}
	text := w.run("") + anywhere
	if !w.Endless {
		text += fmt.Sprintf("if %s == %d {\nbreak\n}\n", exit, front.Finished)
	}
	text += fmt.Sprintf("%s%s, %s = 0, %[3]s>>1\nif %s < %d {\n%[3]s = (%[3]s<<2 | %[6]d) & %[7]d\n%[2]s = %[3]s\n}\n",
		t.catchUp, wait, backoff, progress, leastProgress, shortestWait, longestWait)
	w.redirect(w.Region, turns.jump(token.BREAK), iteration.jump(token.BREAK))
	if cases := w.cases(); cases != "" {
		text += fmt.Sprintf("%sswitch %s {\n%s}\n%s", iteration.declaration(), exit, cases, t.post)
	}
	return fmt.Sprintf("%s{\n%s%s%s, %s := 0, 0\n%s%sfor {\n%s%s%s\n%s}\n}",
		anywhere, t.init, anywhere, wait, backoff, t.first, turns.declaration(), t.before, goes.declaration(), t.loop, text)
}

// turn is the pieces of a loop that is resumed, in the order in which they run.
type turn struct {
	init, first  string // once
	before, loop string // Go's turn
	catchUp      string // with the assembly
	post         string // after an exit
}

func (w *regionWriter) forTurn(loop *ast.ForStmt, wait string, turns *label) (t turn) {
	post, test := "", ""
	if loop.Init != nil {
		t.init = w.source(loop.Init) + "\n"
	}
	if long := w.isLong(); long != "" {
		t.first = fmt.Sprintf("%sif !(%s) {\n%s%s = %d\n}\n", w.d.here, long, anywhere, wait, longestWait)
	}
	if loop.Post != nil {
		post = w.source(loop.Post)
		t.post = fmt.Sprintf("%sif %s >= %d {\n%s\n}\n", anywhere, w.names[front.Outcome], front.FirstExit, post)
	}
	if loop.Cond != nil {
		test = fmt.Sprintf("%sif !(%s) {\n%s%s\n}\n", w.at(loop.Cond.Pos()), w.source(loop.Cond), anywhere, turns.jump(token.BREAK)())
	}
	t.loop = fmt.Sprintf("%sfor ; %s > 0; %s {\n%s%[2]s--\n%[5]s%[6]s\n}", w.d.here, wait, post, anywhere, test, w.source(loop.Body))
	return t
}

func (w *regionWriter) rangeTurn(loop *ast.RangeStmt, wait string) (t turn) {
	r, operand := w.Resume, w.source(w.Ranged)
	elements, next, end, index, element := w.names[r.Operand], w.names[r.Index], w.fresh("end"), w.fresh("index"), w.fresh("element")
	length, key := "len("+elements+")", next+"+"+index
	isInteger := r.Operand.Type() == types.Typ[types.Int]
	if _, isBasic := w.Info.TypeOf(w.Ranged).Underlying().(*types.Basic); isInteger && !isBasic {
		operand = "len(" + operand + ")"
	}
	if isInteger {
		length, key = elements, index
	}
	least := int64(1)
	if w.Count != nil {
		least = w.Count.Least
	}
	t.init = fmt.Sprintf("%s%s, %s := %s, 0\n", w.at(w.Ranged.Pos()), elements, next, operand)
	t.before = fmt.Sprintf("%s%s := %s\nif %[2]s > %[4]s+%[5]s+%[6]d {\n%[2]s = %[4]s + %[5]s\n}\n", anywhere, end, length, next, wait, least-1)
	if basic, ok := r.Operand.Type().Underlying().(*types.Basic); ok && basic.Info()&types.IsString != 0 {
		// No rune has a byte in its middle that is not a continuation.
		t.before += fmt.Sprintf("for %s < %s && %s[%[1]s]&0xc0 == 0x80 {\n%[1]s++\n}\n", end, length, elements)
	}
	var targets, values []string
	names := []string{"_", "_"}
	for i, e := range []ast.Expr{r.Key, r.Value} {
		if name, _ := e.(*ast.Ident); e != nil && (name == nil || name.Name != "_") {
			targets, values, names[i] = append(targets, w.source(e)), append(values, []string{key, element}[i]), []string{index, element}[i]
		}
	}
	clause := strings.TrimPrefix(strings.TrimSuffix(strings.Join(names, ", "), ", _")+" := ", "_ := ") + fmt.Sprintf("range %s[%s:%s]", elements, next, end)
	if isInteger {
		clause = fmt.Sprintf("%s := %s; %[1]s < %[3]s; %[1]s++", index, next, end)
	}
	assignment := ""
	if len(targets) > 0 {
		assignment = fmt.Sprintf("%s%s %s %s\n", w.d.here, strings.Join(targets, ", "), loop.Tok, strings.Join(values, ", "))
	}
	t.loop = fmt.Sprintf("%sfor %s {\n%s%s\n}\n%sif %s == %s {\nbreak\n}\n%s = %[6]s", w.d.here, clause, assignment, w.source(loop.Body), anywhere, end, length, next)
	t.catchUp = fmt.Sprintf("%s += %s\n", next, w.names[front.Progress])
	return t
}
