package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// The searches and comparisons of packages bytes and strings end in assembly, so plain Go models are inlined in their place.

const modelPath = modulePath + "/internal/stdmodel"

// models lists the functions of bytes and strings that have one. The internal packages under those use the same names.
var models = []string{"Compare", "Count", "Index", "IndexAny", "IndexByte", "IndexRune", "LastIndexByte"}

// modelIntrinsic returns how to lower a function of one of those packages, or nil.
func modelIntrinsic(fn *types.Func) intrinsic {
	model := strings.TrimSuffix(qualifiedName(fn), "String")
	if !slices.Contains(models, model) {
		return nil
	}
	if model == "Count" && isScalar(fn.Signature().Params().At(1).Type()) {
		model = "CountByte"
	}
	return func(l *lowerer, c *call) []*ir.Value { return values(l.inlineModel(model, c.args...)) }
}

// inlineModel inlines a model. It takes slices as strings, since a capacity is of no use to it.
func (l *lowerer) inlineModel(name string, args ...value) *ir.Value {
	fn := l.src.Lookup(modelPath, name).(*types.Func)
	c := &call{fn: fn, result: fn.Signature().Results().At(0).Type(), pos: l.frame.pos}
	c.typeArgs = slices.Repeat([]types.Type{stringType}, len(TypeParams(fn)))
	for _, arg := range args {
		if arg.isNil() || !isScalar(arg.typ) {
			arg = l.viewAs(stringType, arg)
		}
		c.args = append(c.args, arg)
	}
	if name != "IndexAny" && name != "LastIndexByte" { // which the library has in plain Go
		l.Func.LibraryLoops[l.Pos] = true
	}
	return l.inline(c).one()
}

// chunk lowers slices.Chunk. For a constant size it pays to have the loop's body twice, as the model does.
func chunk(l *lowerer, c *call) []*ir.Value {
	if n, fixed := c.arg(1).Int(); fixed && n > 0 {
		c.fn = l.src.Lookup(modelPath, "Chunk").(*types.Func)
	}
	return l.inline(c).leaves
}

func (f *frame) isModel() bool { return f.library && f.fn.Pkg().Path() == modelPath }

// wordIntrinsic returns how to lower a helper of the models, or nil.
func wordIntrinsic(name string) intrinsic {
	switch name {
	case "word32", "word64":
		return loadWord
	case "reverseBytes64":
		return bitsIntrinsic("ReverseBytes64")
	case "trailingZeros64":
		return bitsIntrinsic("TrailingZeros64")
	}
	return nil
}

func loadWord(l *lowerer, c *call) []*ir.Value {
	p := l.wordOf(c.args[0], kindOf(c.result))
	defer l.guardedBy(p)()
	l.willLoad(p)
	return values(l.Load(kindOf(c.result).Scalar(), p.root, p.offset))
}

// compareStrings returns x op y.
func (l *lowerer) compareStrings(op token.Token, x, y value) *ir.Value {
	if a, ok := textOf(x); ok {
		if b, ok := textOf(y); ok {
			return l.relate(op, intType, l.Int(int64(strings.Compare(a, b))), l.Int(0))
		}
	}
	if op != token.EQL && op != token.NEQ {
		return l.relate(op, intType, l.inlineModel("Compare", x, y), l.Int(0))
	}
	if x.leaves[lenLeaf].Op == ir.Const {
		x, y = y, x
	}
	equal := l.inlineModel("Equal", x, y)
	if op == token.NEQ {
		return l.not(equal)
	}
	return equal
}

// viewAs returns the bytes of a string or a slice as a t, without a copy.
func (l *lowerer) viewAs(t types.Type, v value) value {
	switch {
	case v.isNil():
		return l.zero(t)
	case isString(t) == isString(v.typ):
		return value{t, v.leaves}
	}
	from := l.elements(v)
	view := value{t, values(v.leaves[rootLeaf], v.leaves[offsetLeaf], from.length, from.length)[:l.layoutOf(t).count()]}
	return l.derive(view, from.first)
}

// converted returns the x of a conversion T(x) between a string and bytes, or nil.
func (l *lowerer) converted(e ast.Expr) ast.Expr {
	c, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || !l.frame.Info.Types[c.Fun].IsType() {
		return nil
	}
	isBytes := func(t types.Type) bool { return under[*types.Slice](t) != nil && kindOf(elemOf(t)) == ir.I8 }
	if to, from := l.typeOf(c), l.typeOf(c.Args[0]); isString(to) && isBytes(from) || isString(from) && isBytes(to) {
		return c.Args[0]
	}
	return nil
}

// peek lowers an operand that is only read, and at once. A conversion between a string and bytes then needs no copy.
func (l *lowerer) peek(e ast.Expr) value {
	if x := l.converted(e); x != nil {
		return l.viewAs(l.typeOf(e), l.expr(x))
	}
	return l.expr(e)
}

// argumentsOf evaluates the arguments of a function that has no receiver.
func (l *lowerer) argumentsOf(fn *types.Func, exprs []ast.Expr) []value {
	if !onlyReads(fn) {
		return l.evaluate(exprs...)
	}
	l.order(exprs...)
	var args []value
	for i, e := range exprs {
		if slices.ContainsFunc(exprs[i+1:], l.hasCall) && isString(l.typeOf(e)) { // Go copies the bytes before that call can change them
			args = append(args, l.expr(e))
		} else {
			args = append(args, l.parts(l.peek(e))...)
		}
	}
	return args
}

// onlyReads reports whether fn is a function of bytes or strings that neither changes nor returns its arguments, and calls none.
func onlyReads(fn *types.Func) bool {
	if path := fn.Pkg().Path(); path != "bytes" && path != "strings" {
		return false
	}
	sig := fn.Signature()
	takesFunction := slices.ContainsFunc(Parameters(sig), func(v *types.Var) bool { return isFunction(v.Type()) })
	return sig.Results().Len() == 1 && isScalar(sig.Results().At(0).Type()) && !takesFunction
}
