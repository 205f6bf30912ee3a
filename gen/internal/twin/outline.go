package twin

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/outline"
)

// Outline is a function that Go runs. Its twin is a copy of it, in which assembly stands beside each region.
type Outline struct {
	*outline.Plan
	// Refusal says why it is not compiled whole.
	Refusal *ir.Error
	// Recovers says that it calls recover, which works only in a deferred function itself.
	Recovers bool
	// OnDevice has the elements that Go uses of slices that may be on a GPU.
	OnDevice map[*ast.IndexExpr]bool

	text   []byte                   // of its file
	locals map[string]bool          // the names that it declares
	twins  map[*ast.Ident]*Function // the callees that have twins
}

// Divide replaces f's instances by those of the regions of a plan. Text is the source of its file.
func (u *Unit) Divide(f *Function, plan *outline.Plan, text []byte) {
	o := &Outline{Plan: plan, text: text, locals: map[string]bool{}, twins: map[*ast.Ident]*Function{}}
	ast.PreorderStack(f.Decl, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if _, declares := plan.Info.Defs[n]; declares {
				o.locals[n.Name] = true
			}
		case *ast.CallExpr:
			callee := typeutil.Callee(plan.Info, n)
			isOwn := !slices.ContainsFunc(stack, func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok })
			o.Recovers = o.Recovers || isOwn && callee == types.Universe.Lookup("recover")
			if name, twin := u.twinCalled(f, plan.Info, n.Fun); twin != nil {
				o.twins[name] = twin
			}
		}
		return true
	})
	f.Outline, f.Instances = o, nil
	for i, r := range plan.Regions {
		u.addInstances(f, r, u.names.fresh(fmt.Sprint(f.stem, "_", i+1)))
	}
}

// twinCalled returns the name of the function or method that e is and its twin, if that name can take its place.
func (u *Unit) twinCalled(caller *Function, info *types.Info, e ast.Expr) (*ast.Ident, *Function) {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return u.twinCalled(caller, info, e.X)
	case *ast.IndexListExpr:
		return u.twinCalled(caller, info, e.X)
	case *ast.SelectorExpr:
		if s := info.Selections[e]; s != nil && s.Kind() != types.FieldVal {
			twin := u.TwinFor(caller, s.Obj().(*types.Func))
			if twin != nil && isPromotedAlike(s, twin) {
				return e.Sel, twin
			}
		}
	case *ast.Ident:
		if callee, ok := info.Uses[e].(*types.Func); ok {
			twin := u.TwinFor(caller, callee)
			if twin != nil && !declaresType(info, twin.Twin) {
				return e, twin
			}
		}
	}
	return nil, nil
}

// isPromotedAlike reports whether the name of a method's twin leads through the same embedded fields.
func isPromotedAlike(method *types.Selection, twin *Function) bool {
	fields := len(method.Index()) - 1
	found, path, _ := types.LookupFieldOrMethod(method.Recv(), true, twin.Func.Pkg(), twin.Twin)
	return fields == 0 || found != nil && len(path) == fields+1 && slices.Equal(path[:fields], method.Index()[:fields])
}

func declaresType(info *types.Info, name string) bool {
	for _, object := range info.Defs {
		if t, ok := object.(*types.TypeName); ok && t.Name() == name {
			return true
		}
	}
	return false
}

// TwinFor returns the function whose twin caller's twin calls in place of callee, or nil. It is no less exact than the caller.
func (u *Unit) TwinFor(caller *Function, callee *types.Func) *Function {
	serves := func(f *Function) bool { return f.Func == callee.Origin() && !f.Kernel && (caller.Fast || !f.Fast) }
	if serves(caller) {
		return caller
	}
	if i := slices.IndexFunc(u.Functions, serves); i >= 0 {
		return u.Functions[i]
	}
	return nil
}

func (f *Function) hasCode(arch string) bool {
	return slices.ContainsFunc(f.Instances, func(i *Instance) bool { return len(i.on(arch)) > 0 })
}

// Gains reports whether the twin runs any assembly, on any target, itself or through the twins that it calls.
func (f *Function) Gains() bool {
	return f.reaches(func(f *Function) bool {
		return slices.ContainsFunc(f.Variants(), func(v *Variant) bool { return !v.Idle })
	}, nil)
}

func (f *Function) reaches(found func(*Function) bool, path []*Function) bool {
	if found(f) {
		return true
	}
	if f.Outline == nil || slices.Contains(path, f) {
		return false
	}
	for _, callee := range f.Outline.twins {
		if callee.reaches(found, append(path, f)) {
			return true
		}
	}
	return false
}

// isCopied reports whether the twin repeats the function's body.
func (f *Function) isCopied(arch string) bool {
	return f.Outline != nil && (f.Outline.Recovers || f.reaches(func(f *Function) bool { return f.hasCode(arch) }, nil))
}

// copier writes parts of a function's source into its twin.
type copier struct {
	*file
	*Outline
	fn       *Function
	s        *signature
	writing  []*outline.Region        // those whose own Go is being written
	jumps    map[*ast.BranchStmt]jump // in place of those
	labels   int
	wrapping []ast.Node // those whose own text is being written, for a GPU
}

// keptDirectives are those without which a copy of a function may fail where the function does not.
var keptDirectives = []string{"//go:nocheckptr", "//go:norace", "//go:uintptrescapes"}

// copyOf writes the twin of a function that Go runs, or its copy for a GPU.
func (f *file) copyOf(fn *Function, forGPU bool) {
	c := &copier{file: f, Outline: fn.Outline, fn: fn, s: f.signature(fn), jumps: map[*ast.BranchStmt]jump{}}
	for n := range ast.Preorder(fn.Decl) {
		if name, ok := n.(*ast.Ident); ok {
			c.s.scope[name.Name] = true
		}
	}
	f.renamed = map[string]string{}
	for n := range ast.Preorder(fn.Decl) {
		if name, ok := n.(*ast.Ident); ok && c.isLocalValue(name) && f.renamed[name.Name] == "" && (f.names[name.Name] || types.Universe.Lookup(name.Name) != nil) {
			f.renamed[name.Name] = c.s.scope.fresh(name.Name)
		}
	}
	if forGPU {
		f.onDevice = c.s.scope.fresh("on")
	} else {
		f.doc(c.s, "is "+fn.Func.Name()+", with its loops compiled to vector instructions where the CPU has them.")
	}
	for _, comment := range fn.Decl.Doc.List {
		if slices.Contains(keptDirectives, strings.TrimSpace(comment.Text)) {
			f.line("%s", comment.Text)
		}
	}
	f.line("%s%s\n", c.source(fn.Decl), anywhere)
	f.renamed, f.onDevice = nil, ""
}

// isLocalValue reports whether name stands for a variable or a constant that the function declares.
func (c *copier) isLocalValue(name *ast.Ident) bool {
	object, declares := c.Info.Defs[name]
	switch object := cmp.Or(object, c.Info.Uses[name]).(type) {
	case nil:
		return declares && name.Name != "_" // the variable of a type switch
	case *types.Var:
		return !object.IsField() && name.Name != "_" && c.fn.Decl.Pos() < object.Pos() && object.Pos() < c.fn.Decl.End()
	case *types.Const:
		return name.Name != "_" && c.fn.Decl.Pos() < object.Pos() && object.Pos() < c.fn.Decl.End()
	}
	return false
}

// source returns the text of root, with this file's names and with its regions.
func (c *copier) source(root ast.Node) string {
	var text strings.Builder
	file, copied := c.Fset.File(root.Pos()), root.Pos()
	copyTo := func(pos token.Pos) { text.Write(c.text[file.Offset(copied):file.Offset(pos)]) }
	text.WriteString(c.at(copied))
	ast.Inspect(root, func(n ast.Node) bool {
		replacement := c.replacement(n)
		if replacement != "" {
			copyTo(n.Pos())
			text.WriteString(replacement + c.at(n.End()))
			copied = n.End()
		}
		return replacement == ""
	})
	copyTo(root.End())
	return text.String()
}

func (c *copier) replacement(n ast.Node) string {
	if text := c.forDevice(n); text != "" {
		return text
	}
	switch n := n.(type) {
	case *ast.Ident:
		return c.name(n)
	case *ast.BranchStmt:
		if c.jumps[n] != nil {
			return c.jumps[n]()
		}
	case *ast.SelectorExpr:
		if name, ok := n.X.(*ast.Ident); ok {
			if imported, ok := c.objectOf(name).(*types.PkgName); ok {
				return c.qualifier(imported.Imported()) + "." + n.Sel.Name
			}
		}
	}
	for _, r := range c.Regions {
		if (r.Statement == n || r.Statement == nil && r.Node == n) && n != nil && !slices.Contains(c.writing, r) && (c.onDevice == "" || r.Parallel) {
			c.writing = append(c.writing, r)
			defer func() { c.writing = c.writing[:len(c.writing)-1] }()
			return c.region(r)
		}
	}
	return ""
}

func (c *copier) objectOf(name *ast.Ident) types.Object {
	return cmp.Or(c.Info.Uses[name], c.fn.Uses[name])
}

func (c *copier) name(name *ast.Ident) string {
	object := c.objectOf(name)
	switch {
	case name == c.fn.Decl.Name && c.onDevice != "":
		return c.fn.device
	case c.twins[name] != nil && c.twins[name].GPU && c.launches():
		return c.twins[name].device
	case name == c.fn.Decl.Name:
		return c.fn.Twin
	case c.twins[name] != nil:
		return c.twins[name].Twin
	case c.isLocalValue(name):
		return c.renamed[name.Name]
	case object != nil && object.Pkg() != nil && object.Pkg() != c.Package && object.Parent() == object.Pkg().Scope(): // imported with a dot
		return c.global(object)
	}
	return ""
}
