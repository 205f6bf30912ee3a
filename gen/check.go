package gen

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/lanes/lanes/gen/internal/backend/template"
	"github.com/lanes/lanes/gen/internal/twin"
)

// check names the twins that are out of date, or the files if no twin is to blame.
func (f *folder) check() error {
	changes, err := f.changes()
	if err != nil {
		return err
	}
	changes = slices.DeleteFunc(changes, change.isCosmetic)
	for i, c := range changes {
		changes[i] = c.expanded()
	}
	var errs []error
	var current []string
	named := map[string]bool{} // a twin may be in a unit for each architecture
	for _, u := range f.units {
		for _, fn := range u.inSourceOrder() {
			current = append(current, fn.Name())
			at := u.position(fn.Decl.Name.Pos())
			if !named[at.String()+fn.Name()] && slices.ContainsFunc(changes, func(c change) bool { return c.alters(fn) }) {
				named[at.String()+fn.Name()] = true
				errs = append(errs, fmt.Errorf("%s: %s, the twin of %s, is out of date: run go generate", at, fn.Name(), fn.Func.Name()))
			}
		}
	}
	for _, c := range changes {
		for _, name := range twin.Recorded(c.old) {
			if !slices.Contains(current, name) {
				errs = append(errs, fmt.Errorf("%s: the twin %s has no source any more: run go generate", f.short(c.path), name))
			}
		}
	}
	if len(errs) == 0 {
		for _, c := range changes {
			errs = append(errs, fmt.Errorf("%s is out of date: run go generate", f.short(c.path)))
		}
	}
	return errors.Join(errs...)
}

var (
	// lineDirective matches one in either form. Its group is all that comes before the line and the column.
	lineDirective = regexp.MustCompile(`(?m)((?:^//|/\*)line [^:\n]*):\d+(?::\d+)?`)
	docLine       = regexp.MustCompile(`(?m)\n//([ \t].*)?$`)
)

// isCosmetic reports whether the change only follows the source's comments: in the doc of a twin, or in the numbers of lines.
func (c change) isCosmetic() bool {
	code := func(text []byte) []byte { return lineDirective.ReplaceAll(docLine.ReplaceAll(text, nil), []byte("$1")) }
	return c.text != nil && bytes.Equal(code(c.old), code(c.text))
}

// expanded returns the change with each assembly function written out.
func (c change) expanded() change {
	return change{c.path, []byte(template.Expand(string(c.old))), []byte(template.Expand(string(c.text)))}
}

// alters reports whether an expanded change brings fn's record or some of its assembly.
func (c change) alters(fn *twin.Function) bool {
	brings := func(piece string) bool {
		return bytes.Contains(c.text, []byte(piece)) && !bytes.Contains(c.old, []byte(piece))
	}
	return slices.ContainsFunc(fn.Records(), brings) ||
		slices.ContainsFunc(fn.Variants(), func(v *twin.Variant) bool { return brings(template.Expand(v.Code.Text)) })
}
