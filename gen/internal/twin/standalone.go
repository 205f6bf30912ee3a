package twin

import (
	"bytes"
	"cmp"
	"fmt"
	"go/version"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/source/load"
	"github.com/lanes/lanes/gen/internal/source/platform"
	"github.com/lanes/lanes/gen/internal/twin/bundle"
)

// The folders of Lanes that the twin of a plain function, and the test, call into.
const (
	abiDir   = "asm/abi"
	staleDir = "gen/stale"
)

const (
	standaloneHeader = load.GeneratedHeader + " -standalone. DO NOT EDIT.\n\n"
	runtimeStem      = load.GeneratedPrefix + "_runtime"
)

// IsStandalone reports whether a generated file was written with -standalone.
func IsStandalone(text []byte) bool {
	return bytes.Contains(text, []byte(strings.TrimSpace(standaloneHeader)))
}

// Standalone is what the units of a package share if their files import nothing of Lanes.
// They are written as ever, and then each abi.Name in them becomes the name of a copy in the package itself.
type Standalone struct {
	prefix string // of every copy's name
	// release holds where the assembly can be built. It also sets the language version of a file that has it,
	// so it is left out where that would bring back the loop variables of Go 1.21.
	release platform.Constraint
	refuse  HiddenCheck

	used   map[string]bool // the names of package abi that the files so far mention
	aligns bool            // some of them align a loop on amd64
}

// HiddenCheck returns an error if a package, or its external test package, hides a predeclared name.
type HiddenCheck func(name string, externalTest bool) error

// NewStandalone returns that of a package with the given texts, in a module for a version of Go such as "1.18".
func NewStandalone(texts [][]byte, goVersion string, refuse HiddenCheck) *Standalone {
	s := &Standalone{prefix: load.GeneratedPrefix + "_", refuse: refuse, used: map[string]bool{}}
	for slices.ContainsFunc(texts, s.mayClash) {
		s.prefix += "_"
	}
	if version.Compare("go"+goVersion, "go1.22") < 0 {
		s.release = platform.OldestStandalone.OrLater()
	}
	return s
}

// mayClash reports whether text holds the prefix, other than in the name of a generated file.
func (s *Standalone) mayClash(text []byte) bool {
	return bytes.Contains(generatedFile.ReplaceAll(text, nil), []byte(s.prefix))
}

var generatedFile = regexp.MustCompile(load.GeneratedPrefix + `\w*\.(go|s)\b`)

// abi stands for the name of that import until link replaces it.
func (s *Standalone) abi() string { return s.prefix + "abi" }

// link turns each mention of package abi in text into the name of its copy, and notes it.
func (s *Standalone) link(text string) string {
	mention := regexp.MustCompile(s.abi() + `\.\w+`)
	return mention.ReplaceAllStringFunc(text, func(qualified string) string {
		_, name, _ := strings.Cut(qualified, ".")
		s.used[name] = true
		return bundle.Name{Dir: abiDir, Name: name}.In(s.prefix)
	})
}

// sourceOnly returns the builds that have no assembly, and so no copy of the run-time support.
func (s *Standalone) sourceOnly() platform.Constraint {
	if s.release == "" {
		return "purego || race"
	}
	return "purego || race || " + s.release.Not()
}

// WriteRuntime adds the copy of what the units' files, which are all written, use of package abi.
// What is for all their builds shares a file.
func (s *Standalone) WriteRuntime(files Files, units []*Unit) error {
	if len(s.used) == 0 {
		return nil
	}
	first, builds := units[0], s.assembled(units).Reduced()
	config := bundle.Config{Prefix: s.prefix, Builds: builds, Values: map[bundle.Name]string{
		{Dir: "internal/isa", Name: "speaker"}: strconv.Quote("lanes in " + first.Package.Path()),
	}}
	for name := range s.used {
		config.Roots = append(config.Roots, bundle.Name{Dir: abiDir, Name: name})
	}
	sources, err := bundle.Copy(config)
	common := first.newFile(first.Package.Name(), "")
	for _, source := range sources {
		name, constraint := runtimeStem+"_"+source.Name, builds.And(source.Constraint).Reduced()
		if source.Assembly != "" {
			files[name+".s"] = []byte(first.preamble(constraint) + source.Assembly)
		}
		if constraint == builds {
			err = cmp.Or(err, common.copy(source))
			continue
		}
		own := first.newFile(first.Package.Name(), "")
		err = cmp.Or(err, own.copy(source), own.save(files, name+".go", constraint))
	}
	if s.aligns {
		err = cmp.Or(err, s.writeCanAlign(files, first, builds))
	}
	return cmp.Or(err, common.save(files, runtimeStem+".go", builds))
}

// assembled returns the builds in which some unit has assembly.
func (s *Standalone) assembled(units []*Unit) platform.Constraint {
	arches := map[string]bool{}
	for _, u := range units {
		for _, arch := range Arches(u.Targets) {
			arches[arch] = true
		}
	}
	return anyOf(units).And(platform.Constraint(strings.Join(slices.Sorted(maps.Keys(arches)), " || "))).And(s.sourceOnly().Not())
}

// copy writes the declarations of a bundled file.
func (f *file) copy(source bundle.File) error {
	for _, decl := range source.Decls {
		for _, name := range decl.Predeclared {
			if err := f.Standalone.refuse(name, f.name != f.Package.Name()); err != nil {
				return err
			}
		}
		if decl.Linkname {
			f.imports["unsafe"] = "_"
		}
		f.line("%s\n", decl.Text(f.use))
	}
	return nil
}

// What a standalone test calls in place of stale.Check, and stale.Twin.
var staleCheck, staleTwin = bundle.Name{Dir: staleDir, Name: "check"}, bundle.Name{Dir: staleDir, Name: "Twin"}

// copyStale writes what the test calls.
func (f *file) copyStale() error {
	sources, err := bundle.Copy(bundle.Config{Prefix: f.Standalone.prefix, Roots: []bundle.Name{staleCheck}})
	for _, source := range sources {
		err = cmp.Or(err, f.copy(source))
	}
	return err
}

// Go 1.21 cannot align a loop on amd64. Assembly sees no release tags, but it does see the constants of its package.
const alignMacro = `#include "go_asm.h"

#ifdef const_%scanAlign
#define ALIGN_LOOP PCALIGN $32
#else
#define ALIGN_LOOP
#endif
`

var loopAlignment = regexp.MustCompile(`PCALIGN +\$32\b`)

// portable joins the includes and the code of amd64 assembly, in a form that Go 1.21 takes.
func (s *Standalone) portable(includes string, code []byte) []byte {
	if loopAlignment.Match(code) {
		s.aligns = true
		includes += fmt.Sprintf(alignMacro, s.prefix)
	}
	return append([]byte(includes), loopAlignment.ReplaceAll(code, []byte("ALIGN_LOOP"))...)
}

func (s *Standalone) writeCanAlign(files Files, u *Unit, builds platform.Constraint) error {
	f := u.newFile(u.Package.Name(), "")
	f.line("// %scanAlign tells the assembly that this release of Go has PCALIGN.\nconst %[1]scanAlign = true", s.prefix)
	return f.save(files, runtimeStem+"_align_amd64.go", builds.And("amd64 && go1.22").Reduced())
}
