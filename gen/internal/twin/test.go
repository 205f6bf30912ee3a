package twin

import (
	"fmt"
	"regexp"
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
	for _, u := range units {
		for _, fn := range u.Functions {
			f.line("%s", fn.Record())
		}
		if u.Constraint == "" || constraint == "" {
			constraint = ""
		} else if u != first {
			constraint = constraint.Or(u.Constraint)
		}
	}
	f.line("}...); err != nil {\nt.Fatal(err)\n}\n}")
	return f.save(files, TestFile, constraint)
}

// Record returns the function's line in the generated test.
func (f *Function) Record() string {
	return fmt.Sprintf("{Name: %q, Digest: %q, From: %q},", f.Name(), f.Digest, strings.Join(f.From, " "))
}

var recordName = regexp.MustCompile(`\{Name: "([^"]+)", Digest:`)

// Recorded returns the names of the twins in the text of a generated test.
func Recorded(test []byte) []string {
	var twins []string
	for _, match := range recordName.FindAllSubmatch(test, -1) {
		twins = append(twins, string(match[1]))
	}
	return twins
}
