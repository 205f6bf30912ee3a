// Package gen compiles the functions marked //lanes:compile to vector assembly. It is the lanes command as a library.
//
// Patterns name packages as they do for the go command, from the directory dir, and default to ".". An error in the
// user's source is reported as one "file:line:column: reason" for each fault, and then no file is changed.
package gen

import (
	"encoding/json"
	"errors"
	"io"
)

// Options holds the settings of lanes gen. The zero value has the defaults.
type Options struct {
	// Notices, if set, gets a line for each twin that only calls its source, since nothing in it gains.
	Notices io.Writer

	scalarToo bool // see keepsAll
	// Standalone says whether the generated files hold their own run-time support. They then import only the
	// standard library, and build with Go 1.21. If it is nil, each package keeps the choice that its files show.
	Standalone *bool
}

// Generate brings the generated files of some packages up to date.
func Generate(dir string, patterns ...string) error { return Options{}.Generate(dir, patterns...) }

// Generate is the function of that name, with these options.
func (o Options) Generate(dir string, patterns ...string) error {
	folders, err := o.build(dir, patterns)
	if err != nil {
		return err
	}
	var changes []change
	for _, folder := range folders {
		more, err := folder.changes()
		if err != nil {
			return err
		}
		changes = append(changes, more...)
	}
	if err := apply(changes); err != nil || o.Notices == nil {
		return err
	}
	return notify(o.Notices, folders)
}

// Check reports the functions and files that Generate would change.
func Check(dir string, patterns ...string) error { return Options{}.Check(dir, patterns...) }

// Check is the function of that name, with these options.
func (o Options) Check(dir string, patterns ...string) error {
	folders, err := o.build(dir, patterns)
	for _, folder := range folders {
		err = errors.Join(err, folder.check())
	}
	return err
}

// Explain writes what becomes of each loop and kernel on each instruction set, why, and what costs time there.
func Explain(w io.Writer, dir string, patterns ...string) error {
	folders, err := Options{}.build(dir, patterns)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, explanationText(explain(folders)))
	return err
}

// ExplainJSON is Explain for programs. It writes one JSON array, with an object for each function.
func ExplainJSON(w io.Writer, dir string, patterns ...string) error {
	folders, err := Options{}.build(dir, patterns)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(explain(folders))
}
