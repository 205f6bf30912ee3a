package opcoverage_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// exported returns the exported names of a package as "pkg.Name", and its methods as "pkg.Type.Name".
// It also returns those of them that can be called.
func exported(t *testing.T, dir string) (names, funcs []string) {
	files, err := filepath.Glob(filepath.Join("../../../..", dir, "*.go"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, path := range files {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		ast.FileExports(file)
		prefix := file.Name.Name + "."
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				name := prefix + node.Name.Name
				if node.Recv != nil {
					receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"), "[")
					name = prefix + receiver + "." + node.Name.Name
				}
				names, funcs = append(names, name), append(funcs, name)
				return false
			case *ast.TypeSpec:
				names = append(names, prefix+node.Name.Name)
			case *ast.ValueSpec:
				for _, name := range node.Names {
					names = append(names, prefix+name.Name)
				}
			}
			return true
		})
	}
	return names, funcs
}

// variables holds the types of the names that the guide calls methods on.
var variables = map[string]string{
	"v": "simd.Vec", "w": "simd.Vec", "m": "simd.Mask",
	"it": "esimd.Item", "g": "esimd.Group", "r": "esimd.Range", "q": "esimd.Queue", "buf": "esimd.Buffer",
}

func TestPortingGuideNamesWhatExists(t *testing.T) {
	known := map[string]bool{}
	for _, dir := range []string{"simd", "simd/vmath", "esimd", "esimd/cuda", "privmem"} {
		names, _ := exported(t, dir)
		for _, name := range names {
			known[name] = true
		}
	}
	guide, err := os.ReadFile("../../../../docs/porting.md")
	require.NoError(t, err)
	mentions := regexp.MustCompile(`\b(\w+)\.([A-Z]\w*)`).FindAllStringSubmatch(string(guide), -1)
	require.NotEmpty(t, mentions)
	for _, mention := range mentions {
		owner := mention[1]
		if typ, ok := variables[owner]; ok {
			owner = typ
		}
		assert.True(t, known[owner+"."+mention[2]], "%s does not exist", mention[0])
	}
}
