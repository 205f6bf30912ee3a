package load

import (
	"go/ast"
	"go/parser"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source/directive"
)

// maxInstances bounds the product of a directive's lists.
const maxInstances = 4096

// Signature returns the marked function's signature for one of its Instances. It is nil if args do not meet the constraints.
func (m *Mark) Signature(args []types.Type) *types.Signature {
	signature, _ := m.instantiate(args)
	return signature
}

func (m *Mark) instantiate(args []types.Type) (*types.Signature, error) {
	signature := m.Func.Signature()
	if n := signature.RecvTypeParams().Len(); n > 0 {
		receiver, err := types.Instantiate(nil, ReceiverType(m.Func).Origin(), args[:n], true)
		if err != nil {
			return nil, err
		}
		method, _, _ := types.LookupFieldOrMethod(receiver, true, m.Func.Pkg(), m.Func.Name())
		signature, args = method.(*types.Func).Signature(), args[n:]
	}
	if len(args) == 0 {
		return signature, nil
	}
	instance, err := types.Instantiate(nil, signature, args, true)
	if err != nil {
		return nil, err
	}
	return instance.(*types.Signature), nil
}

// instances returns the combinations that a directive and its repetitions give, each once.
func (p *Program) instances(pkg *Package, mark *Mark) ([][]types.Type, *ir.Error) {
	var all [][]types.Type
	for _, lists := range append([][]directive.TypeList{mark.Lists}, mark.Further...) {
		more, err := p.combinations(pkg, mark, lists)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(more, func(args []types.Type) bool {
			return slices.ContainsFunc(all, func(old []types.Type) bool { return slices.EqualFunc(old, args, types.Identical) })
		})...)
	}
	return all, nil
}

// combinations returns those of one directive's types that satisfy the constraints.
func (p *Program) combinations(pkg *Package, mark *Mark, written []directive.TypeList) ([][]types.Type, *ir.Error) {
	lists, err := orderLists(mark, written)
	if err != nil {
		return nil, err
	}
	product := [][]types.Type{nil}
	var choices [][]types.Type
	for _, list := range lists {
		entries, err := p.evalTypes(pkg, mark, list.Types)
		if err != nil {
			return nil, err
		}
		if len(product)*len(entries) > maxInstances {
			return nil, ir.Errorf(mark.Pos, "the type lists give more than %d combinations: shorten them", maxInstances)
		}
		choices = append(choices, entries)
		var longer [][]types.Type
		for _, args := range product {
			for _, entry := range entries {
				longer = append(longer, append(slices.Clone(args), entry))
			}
		}
		product = longer
	}
	reasons := map[types.Type]error{}
	product = slices.DeleteFunc(product, func(args []types.Type) bool {
		_, err := mark.instantiate(args)
		for _, arg := range args {
			if err != nil {
				reasons[arg] = err
			}
		}
		return err != nil
	})
	for i, entries := range choices {
		for j, entry := range entries {
			if !slices.ContainsFunc(product, func(args []types.Type) bool { return args[i] == entry }) {
				return nil, ir.Errorf(mark.Pos, "%s=%s fits no instance of %s: %v", lists[i].Param, lists[i].Types[j], mark.Func.Name(), reasons[entry])
			}
		}
	}
	return product, nil
}

// orderLists returns a list for each type parameter. Lists go by name, or by position if all are called T.
func orderLists(mark *Mark, written []directive.TypeList) ([]directive.TypeList, *ir.Error) {
	params := front.TypeParams(mark.Func)
	if len(params) == len(written) && !slices.ContainsFunc(written, func(list directive.TypeList) bool { return list.Param != "T" }) {
		return written, nil
	}
	lists := make([]directive.TypeList, len(params))
	for _, list := range written {
		i := slices.IndexFunc(params, func(param *types.TypeParam) bool { return param.Obj().Name() == list.Param })
		if i < 0 {
			return nil, ir.Errorf(mark.Pos, "%s has no type parameter %s", mark.Func.Name(), list.Param)
		}
		if lists[i].Types != nil {
			return nil, ir.Errorf(mark.Pos, "%s has two lists: join them with a comma", list.Param)
		}
		lists[i] = list
	}
	for i, param := range params {
		if lists[i].Types == nil {
			return nil, ir.Errorf(mark.Pos, "%s is generic: list the types to compile it for, as in %s=float32,float64", mark.Func.Name(), param.Obj().Name())
		}
	}
	return lists, nil
}

// TypeIn returns the type that text names in a directive above fn, or nil.
func (p *Program) TypeIn(fn *types.Func, text string) types.Type {
	p.mu.Lock()
	defer p.mu.Unlock()
	entries, err := p.evalTypes(p.Package(fn.Pkg()), &Mark{Compile: &directive.Compile{Pos: fn.Pos()}}, []string{text})
	if err != nil {
		return nil
	}
	return entries[0]
}

// evalTypes resolves type expressions in the scope of the directive's file.
func (p *Program) evalTypes(pkg *Package, mark *Mark, texts []string) ([]types.Type, *ir.Error) {
	file := pkg.FileOf(mark.Pos)
	var entries []types.Type
	for _, text := range texts {
		expr, err := parser.ParseExpr(text)
		if err != nil {
			return nil, ir.Errorf(mark.Pos, "%s is not a type", text)
		}
		p.declareMentioned(pkg, file, expr)
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
		// As an element type it must be neither a value, a constraint nor a generic type.
		slice := &ast.ArrayType{Elt: expr}
		if err := types.CheckExpr(p.fset, pkg.Types, file.Name.Pos(), slice, info); err != nil {
			return nil, ir.Errorf(mark.Pos, "in the type list: %s", typeError(err).Message)
		}
		for node := range ast.Preorder(expr) {
			if name, ok := node.(*ast.Ident); ok && info.Uses[name] != nil {
				mark.Listed = append(mark.Listed, info.Uses[name])
			}
		}
		entry := info.TypeOf(expr)
		if slices.ContainsFunc(entries, func(other types.Type) bool { return types.Identical(other, entry) }) {
			return nil, ir.Errorf(mark.Pos, "the type list has %s twice", text)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
