package gen_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen"
)

// snippet is a block of Go in the manual. One whose first line names a file is that whole file, or, if the name has
// a folder, a quotation from the checkout. Any other is declarations, which share a package with the rest of their page.
type snippet struct {
	page, file, code string
	refusal          string // for a block marked "go refused": the text block after it, which is the tool's error
}

var (
	goBlock  = regexp.MustCompile("(?s)```go( refused)?\n(.*?)```\n(?:\n```text\n(.*?)\n```)?")
	fileLine = regexp.MustCompile(`^// (\S+\.go)\n`)
)

// manual returns the text of each page, by its path from the root of the checkout.
func manual(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"../*.md", "../docs/*.md", "../bench/peers/*.md"} {
		names, err := filepath.Glob(pattern)
		require.NoError(t, err)
		for _, name := range names {
			text, err := os.ReadFile(name)
			require.NoError(t, err)
			pages[filepath.ToSlash(name[len("../"):])] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	return pages
}

func snippets(t *testing.T) (all []snippet) {
	for page, text := range manual(t) {
		blocks := goBlock.FindAllStringSubmatch(text, -1)
		require.Len(t, blocks, strings.Count(text, "```go"), page)
		for i, block := range blocks {
			s := snippet{page: strings.TrimSuffix(path.Base(page), ".md"), file: fmt.Sprint("block", i+1, ".go"), code: block[2]}
			if named := fileLine.FindStringSubmatch(s.code); named != nil {
				s.file = named[1]
			} else {
				s.code = "package page\n\n" + importsOf(s.code) + s.code
			}
			if block[1] != "" {
				s.refusal = block[3]
				require.NotEmpty(t, s.refusal, page)
			}
			all = append(all, s)
		}
	}
	return all
}

func importsOf(code string) (imports string) {
	code = regexp.MustCompile("//.*").ReplaceAllString(code, "")
	for _, pkg := range []string{"context", "encoding/binary", "errors", "fmt", "math", "slices", "testing", lanes + "/asm", lanes + "/esimd", lanes + "/esimd/cuda", lanes + "/privmem", lanes + "/simd", lanes + "/simd/vmath"} {
		if regexp.MustCompile(`\b` + path.Base(pkg) + `\.[A-Z]`).MatchString(code) {
			imports += fmt.Sprintf("import %q\n", pkg)
		}
	}
	return imports
}

func TestCodeInTheManual(t *testing.T) {
	m := newModule(t)
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for i, s := range snippets(t) {
		switch {
		case strings.Contains(s.file, "/"):
			quoted := words(fileLine.ReplaceAllString(s.code, ""))
			assert.True(t, strings.Contains(words(module{t, ".."}.read(s.file)), quoted), "%s quotes what %s does not have: %s", s.page, s.file, quoted)
		case s.refusal != "":
			dir := fmt.Sprint("_refused", i)
			m.write(path.Join(dir, s.file), s.code)
			assert.EqualError(t, gen.Generate(m.path(dir)), s.refusal, s.page)
		default:
			m.write(path.Join(s.page, s.file), s.code)
		}
	}
	m.generate("./...")
	assert.Contains(t, m.read("README/zlanes_amd64.s"), "lanes_Saxpy_AVX2")
	m.run("build", "./...")
	out := m.run("test", "-v", "-vet=off", "-ldflags=-w", "-bench=.", "-benchtime=1x", "./tutorial")
	assert.Regexp(t, `(?s)PASS: ExampleGain.*PASS: ExamplePeaks.*BenchmarkGain/isa=purego`, out)
}

func TestLinksInTheManual(t *testing.T) {
	pages := manual(t)
	anchor := strings.NewReplacer(" ", "-", "`", "", ",", "", "'", "", ":", "", ".", "")
	for page, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(regexp.MustCompile("(?s)```.*?```|`.*?`").ReplaceAllString(text, ""), -1) {
			target := page
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			_, err := os.Stat(filepath.Join("..", target))
			assert.NoError(t, err, page)
			if link[2] != "" {
				assert.True(t, strings.Contains(anchor.Replace(strings.ToLower(pages[target])), "#-"+link[2]+"\n"), "%s: no heading for %s", page, link[0])
			}
		}
	}
}
