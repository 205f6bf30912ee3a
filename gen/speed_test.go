package gen_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

// variedKernels lists, by folder, files that hold 50 kernels: 23 loops, and 27 over work-items, of which 7 are for GPUs too.
var variedKernels = map[string][]string{
	"../bench/kernels":                           {"loops.go", "groups.go"},
	"internal/test/kerneltest/testdata/everyday": {"columns.go"},
	"internal/test/kerneltest/testdata/groups":   {"barriers.go", "ids.go"},
}

var (
	packageClause = regexp.MustCompile(`(?m)^package \w+`)
	twinName      = regexp.MustCompile(`(?m)^//lanes:compile \w+`)
)

// addCopy writes files of a folder to m's package with a suffix on every name that they declare, and counts their kernels.
func (m module) addCopy(folder string, files []string, suffix string) (kernels int) {
	var names []string
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(folder, name), nil, 0)
		require.NoError(m, err)
		for name := range file.Scope.Objects { //nolint:staticcheck // The names of one file need no type checker.
			names = append(names, name)
		}
	}
	declared := regexp.MustCompile(`([^.\w])(` + strings.Join(names, "|") + `)\b`)
	for _, name := range files {
		source, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(m, err)
		text := string(source)
		for range 2 { // Two names may share the character between them.
			text = declared.ReplaceAllString(text, "${1}${2}"+suffix)
		}
		kernels += len(twinName.FindAllString(text, -1))
		m.write(suffix+name, packageClause.ReplaceAllString(twinName.ReplaceAllString(text, "${0}"+suffix), "package kernels"))
	}
	return kernels
}

// BenchmarkGenerate times lanes gen, from loading a package to writing its files, on one to four copies of the same kernels.
func BenchmarkGenerate(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as the command does
	for _, kernels := range []int{50, 100, 200} {
		b.Run(fmt.Sprint("kernels=", kernels), func(b *testing.B) {
			m, written := emptyModule(b), 0
			for written < kernels {
				for folder, files := range variedKernels {
					written += m.addCopy(folder, files, fmt.Sprint("Copy", written))
				}
			}
			require.Equal(b, kernels, written)
			for b.Loop() {
				require.NoError(b, gen.Generate(m.dir))
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*kernels), "ms/kernel")
		})
	}
}
