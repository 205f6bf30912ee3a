package twin

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/source/platform"
)

// TestFile is the name of the generated test.
const TestFile = load.GeneratedPrefix + "_test.go"

// WriteTest adds the test that fails once the source of a package's units has changed.
// A standalone one is an external test, since the package may be one that its imports need.
func WriteTest(files Files, units []*Unit) error {
	first := units[0]
	f := first.newFile(first.Package.Name(), "")
	s := first.Standalone
	if s == nil {
		stale := f.use(load.ModulePath+"/"+staleDir, "stale")
		f.test(units, stale+".Check(", stale+".Twin")
		return f.save(files, TestFile, anyOf(units))
	}
	f.name += "_test"
	f.test(units, staleCheck.In(s.prefix)+"(nil, ", staleTwin.In(s.prefix))
	return cmp.Or(f.copyStale(), f.save(files, TestFile, anyOf(units).And(s.release)))
}

// test writes the test function, given the start of its call and the type of a record.
func (f *file) test(units []*Unit, call, recordType string) {
	f.line("func %s(t *%s.T) {\nif err := %s[]%s{", f.scope.fresh("TestLanesUpToDate"), f.use("testing", "testing"), call, recordType)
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
	}
	f.line("}...); err != nil {\nt.Fatal(err)\n}\n}\n")
}

// anyOf returns the builds that have some of the units. What those share must not make a package of a folder that has none on some platform.
func anyOf(units []*Unit) platform.Constraint {
	c := units[0].Constraint
	for _, u := range units[1:] {
		if u.Constraint == "" || c == "" {
			return ""
		}
		if u.Only == "" {
			c = c.Or(u.Constraint)
		}
	}
	return c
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
