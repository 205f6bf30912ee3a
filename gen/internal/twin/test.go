package twin

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/source/load"
)

// TestFile is the name of the generated test.
const TestFile = load.GeneratedPrefix + "_test.go"

// WriteTest adds the test that fails once the source of a package's units has changed.
func WriteTest(files Files, units []*Unit) error {
	first := units[0]
	f := first.newFile(first.Package.Name(), "")
	stale := f.use(load.ModulePath+"/gen/stale", "stale")
	f.line("func %s(t *%s.T) {\nif err := %s.Check([]%[3]s.Twin{", f.scope.fresh("TestLanesUpToDate"), f.use("testing", "testing"), stale)
	constraint := first.Constraint // the test must not make a package of a folder that has none on some platform
	written := map[string]bool{}
	for _, u := range units {
		for _, fn := range u.Functions {
			for _, record := range fn.Records() {
				if !written[record] { // units for two architectures mostly agree
					f.line("%s", record)
				}
				written[record] = true
			}
		}
		if u.Constraint == "" || constraint == "" {
			constraint = ""
		} else if u != first && u.Only == "" {
			constraint = constraint.Or(u.Constraint)
		}
	}
	f.line("}...); err != nil {\nt.Fatal(err)\n}\n}")
	return f.save(files, TestFile, constraint)
}

// Source is the declarations in one package that a function's code was made from. Its fields are those of stale.Twin.
type Source struct {
	Package, Digest string
	From            []string
}

// Records returns the function's lines in the generated test.
func (f *Function) Records() []string {
	records := make([]string, len(f.Sources))
	for i, s := range f.Sources {
		records[i] = fmt.Sprintf("{Name: %q, Digest: %q, From: %q, Package: %q},", f.Name(), s.Digest, strings.Join(s.From, " "), s.Package)
	}
	return records
}

var recordName = regexp.MustCompile(`\{Name: "([^"]+)", Digest:`)

// Recorded returns the names of the twins in the text of a generated test.
func Recorded(test []byte) []string {
	var twins []string
	for _, match := range recordName.FindAllSubmatch(test, -1) {
		twins = append(twins, string(match[1]))
	}
	return slices.Compact(twins)
}
