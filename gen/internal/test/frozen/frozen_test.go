package frozen

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFilesAreUnchanged(t *testing.T) {
	for pattern, recorded := range map[string]string{
		"testdata/format1/*":          "a4f2c6af3151c8ed",
		"testdata/assertions/*.*":     "08cf31ac5cccae02",
		"testdata/assertions/shape/*": "7d044dd2b988e386",
		"testdata/cores/*":            "0bdbf060d0890512",
	} {
		names, err := filepath.Glob(pattern)
		require.NoError(t, err)
		sum := sha256.New()
		for _, name := range names {
			text, err := os.ReadFile(name)
			require.NoError(t, err)
			sum.Write(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
		}
		assert.Equal(t, recorded, fmt.Sprintf("%.8x", sum.Sum(nil)), "restore %s from git", pattern)
	}
}

// What generated code can call must be called by a frozen file, or nothing would notice a change to it.
func TestFilesUseAllOfTheABI(t *testing.T) {
	used := map[string]bool{}
	// Generated code has no need to spell these types, and leaves out these zero values.
	for name := range strings.FieldsSeq("Fault Kind LoopCall Number PureGo NoArena") {
		used[name] = true
	}
	for _, file := range parse(t, "testdata/*/zlanes*.go") {
		for node := range ast.Preorder(file) {
			if name, ok := node.(*ast.Ident); ok {
				used[name.Name] = true
			}
		}
	}
	for _, dir := range []string{"asm/abi", "esimd/abi", "gen/stale"} {
		for _, file := range parse(t, filepath.Join("../../../..", dir, "*.go")) {
			ast.FileExports(file)
			for _, name := range declared(file) {
				assert.True(t, used[name.Name] || !name.IsExported(), "no frozen file uses %s of %s: freeze a folder that does", name, dir)
			}
		}
	}
}

func parse(t *testing.T, pattern string) (files []*ast.File) {
	names, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") || strings.Contains(name, "zlanes") {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			files = append(files, file)
		}
	}
	return files
}

// declared lists a file's functions, methods, types, fields, constants and variables.
func declared(file *ast.File) (names []*ast.Ident) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil || token.IsExported(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*")) {
				names = append(names, node.Name)
			}
			return false
		case *ast.TypeSpec:
			names = append(names, node.Name)
		case *ast.ValueSpec:
			names = append(names, node.Names...)
		case *ast.StructType:
			for _, field := range node.Fields.List {
				names = append(names, field.Names...)
			}
		}
		return true
	})
	return names
}

// An upgrade must not make users' generated tests call their code stale.
func TestGeneratedTestPasses(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-v", "-vet=off", "-ldflags=-w", "./testdata/format1", "./testdata/assertions", "./testdata/cores")
	cmd.Env = append(cmd.Environ(), "GOARCH=")
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, 3, strings.Count(string(out), "--- PASS: TestLanesUpToDate"), "%s", out)
}
