package twin

import (
	"go/constant"
	"go/types"
	"slices"
	"strconv"

	"github.com/lanes/lanes/gen/internal/front"
)

// faults names the constant of asm/abi for each of Go's own panics.
var faults = map[front.SiteKind]string{
	front.Index: "Index", front.SliceCap: "SliceCap", front.SliceLen: "SliceLen", front.SliceOrder: "SliceOrder",
	front.SliceArray: "SliceArray", front.Divide: "Divide", front.Shift: "Shift", front.Nil: "Nil",
	front.Slice3Cap: "Slice3Cap", front.Slice3Len: "Slice3Len", front.Slice3High: "Slice3High", front.Slice3Low: "Slice3Low",
}

// callbacks writes the Go functions that the assembly calls.
func (f *file) callbacks() {
	f.line("func %s() { %s.Yield() }\n", f.yield, f.asmABI())
	if slices.ContainsFunc(f.Functions, func(fn *Function) bool { return fn.Kernel }) {
		f.line("func %s(frame %s.Pointer) { %s.Yield(frame) }\n", f.yieldIn, f.unsafe(), f.esimdABI())
	}
	if slices.ContainsFunc(f.Functions, func(fn *Function) bool { return slices.ContainsFunc(fn.Assembled(f.arch), (*Variant).isParallel) }) {
		f.line("func %s(frame %s.Pointer) { %s.YieldInLoop(frame) }\n", f.yieldInLoop, f.unsafe(), f.esimdABI())
	}
	f.panicFunction()
}

// panicFunction writes the function that raises the value of a failed check. Only the assertions follow it,
// since its line directives, which put the source's line in a stack trace, hold for all that follows.
func (f *file) panicFunction() {
	raised := f.raisedSites()
	if len(raised) == 0 {
		return
	}
	locals := names{}
	for _, site := range f.Sites {
		if named, ok := site.Type.(interface{ Obj() *types.TypeName }); ok {
			locals[named.Obj().Name()] = true
		}
	}
	which, a, b := locals.fresh("site"), locals.fresh("a"), locals.fresh("b")
	f.line("func %s(%s, %s, %s int) {\nswitch %[2]s {", f.panics, which, a, b)
	for _, placed := range []bool{false, true} {
		for i, site := range f.Sites {
			if !raised[i] || placed != (site.File != "") {
				continue
			}
			f.line("case %d:", i)
			if placed {
				f.line("//line %s:%d", site.File, site.Line)
			}
			f.raise(site, a, b)
		}
	}
	f.line("}\n}")
}

// raisedSites returns those whose checks the passes have left in this file's assembly, or all if a GPU may report them.
func (f *file) raisedSites() map[int]bool {
	raised := map[int]bool{}
	if f.usesGPU() {
		for site := range f.Sites {
			raised[site] = true
		}
	}
	for _, fn := range f.Functions {
		for _, v := range fn.Assembled(f.arch) {
			for _, site := range v.Code.Sites {
				raised[site] = true
			}
		}
	}
	return raised
}

func (f *file) raise(site front.Site, a, b string) {
	switch site.Kind {
	case front.Constant:
		f.line("panic(%s(%s))", f.typeName(types.Default(site.Type)), literal(site.Value))
	case front.Fault:
		f.line("%s.PanicText(%q, %s, %s)", f.asmABI(), site.Text, a, b)
	default:
		raise := "Panic"
		if site.Unsigned {
			raise = "PanicUnsigned"
		}
		f.line("%s.%s(%[1]s.%[3]s, %s, %s)", f.asmABI(), raise, faults[site.Kind], a, b)
	}
}

func literal(v constant.Value) string {
	switch v.Kind() {
	case constant.Float:
		x, _ := constant.Float64Val(v) // a typed constant is already rounded
		return strconv.FormatFloat(x, 'g', -1, 64)
	case constant.Complex:
		return "complex(" + literal(constant.Real(v)) + ", " + literal(constant.Imag(v)) + ")"
	}
	return v.ExactString()
}
