package load_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/source/load"
)

const source = `package sample

import (
	"image"
	"strings"
)

var first = Sum([]int32{1})

//lanes:compile Sum T=int32,float64
func sum[T int32 | float64](x []T) (total T) {
	for _, v := range x {
		total += v
	}
	return
}

type box[T any] struct{ x T }

//lanes:compile Get T=int8
func (b *box[E]) get(image image.Point) (n int, x E) {
	n, m := image.X, len(strings.TrimSpace(""))
	return n + m + int(Sum([]int32{first})), b.x
}

//lanes:compile Pick S=[]int8,[]int16 E=int8,int16
func pick[S ~[]E, E any](s S) E { return s[0] }

//lanes:compile Cast U=int8,int16 T=float32
//lanes:compile Cast U=int8 T=float32,float64
//lanes:compile Other U=int8 T=float32
func cast[U int8 | int16, T float32 | float64](x T) U { return U(x) }
`

func TestDeclaresTwinsAndChecksBodiesOnDemand(t *testing.T) {
	dir, err := filepath.Abs("sample")
	require.NoError(t, err)
	program, err := load.Packages(load.Config{Overlay: map[string][]byte{
		filepath.Join(dir, "sample.go"): []byte(source),
		filepath.Join(dir, "zlanes.go"): []byte(load.GeneratedHeader + "\npackage other\nfunc Sum( {"),
	}}, "./sample")
	require.NoError(t, err)
	pkg := program.Roots[0]
	require.Empty(t, pkg.Errors)
	require.Len(t, pkg.Marks, 5)
	assert.Len(t, pkg.Marks[2].Instances, 2)
	assert.Equal(t, "[[int8 float32] [int16 float32] [int8 float64]]", fmt.Sprint(pkg.Marks[3].Instances))

	for _, mark := range pkg.Marks {
		decl, ok := program.Decl(mark.Func)
		require.True(t, ok)
		assert.Same(t, mark.Func.Signature().Params().At(0), decl.Info.Defs[decl.Syntax.Type.Params.List[0].Names[0]])
	}
	get, _ := program.Decl(pkg.Marks[1].Func)
	redeclared := get.Syntax.Body.List[0].(*ast.AssignStmt).Lhs[0].(*ast.Ident)
	assert.Same(t, pkg.Marks[1].Func.Signature().Results().At(0), get.Info.Uses[redeclared])

	twin, ok := program.Decl(pkg.Types.Scope().Lookup("Sum").(*types.Func))
	require.True(t, ok)
	assert.Equal(t, "sum", twin.Syntax.Name.Name)

	for path, name := range map[string]string{"math/bits": "Reverse8", "strings": "Map", load.ModulePath + "/simd/vmath": "Exp"} {
		_, ok := program.Decl(program.Lookup(path, name).(*types.Func))
		assert.True(t, ok, name)
	}
}
