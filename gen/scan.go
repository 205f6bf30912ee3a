package gen

import (
	"errors"
	"fmt"
	"go/types"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/lanes/lanes/gen/internal/scan"
	"github.com/lanes/lanes/gen/internal/source/load"
)

// Scan lists the functions that would gain from a directive, the greatest predicted gain first. It takes any package that
// the go command finds, and changes nothing. If some source is broken, it lists the rest and then returns the faults.
func Scan(w io.Writer, dir string, patterns ...string) error { return scanWith(w, dir, nil, patterns) }

// ScanProfile is Scan, but ranks by the time that each function would save in the CPU profile at a path from dir.
func ScanProfile(w io.Writer, dir, profile string, patterns ...string) error {
	if !filepath.IsAbs(profile) {
		profile = filepath.Join(dir, profile)
	}
	samples, err := scan.ReadProfile(profile)
	if err != nil {
		return err
	}
	return scanWith(w, dir, samples, patterns)
}

func scanWith(w io.Writer, dir string, profile *scan.Profile, patterns []string) error {
	s, program, err := Options{}.open(dir, patterns)
	if err != nil {
		return err
	}
	viewOf := func(pkg *types.Package) view { return view{session: s, program: program, pkg: program.Package(pkg)} }
	result := scan.Run(program, s.trial(program), profile)
	var text strings.Builder
	for _, finding := range result.Findings {
		viewOf(finding.Func.Pkg()).writeFinding(&text, finding, profile)
	}
	fmt.Fprintf(&text, "%d of %s with loops%s would gain\n", len(result.Findings), count(result.Tried, "function"), among(profile))
	for _, pkg := range program.Roots {
		for _, fault := range pkg.Errors {
			viewOf(pkg.Types).refuse(fault)
		}
	}
	for _, failure := range result.Failures {
		viewOf(failure.Func.Pkg()).refuse(failure.Cause)
	}
	_, err = io.WriteString(w, text.String())
	return errors.Join(err, s.faults.err())
}

func among(profile *scan.Profile) string {
	if profile == nil {
		return ""
	}
	return " and samples"
}

func (v view) writeFinding(text *strings.Builder, f scan.Finding, profile *scan.Profile) {
	const mostLoops = 3
	outcome := func(p *scan.Prediction) string {
		if profile == nil {
			return fmt.Sprintf("%.1fx", p.Gain)
		}
		return fmt.Sprintf("%.1fx, saves %v (%.1f%%)", p.Gain, p.Saved.Round(100*time.Microsecond), 100*float64(p.Saved)/float64(profile.Total))
	}
	best := f.Best()
	fmt.Fprintf(text, "%s: %s: %s", v.placeOf(f.Func.Pos()), qualifiedName(f.Func), outcome(best))
	switch {
	case f.Exact == nil:
		text.WriteString(", needs fast")
	case f.Fast != nil:
		fmt.Fprintf(text, " with fast; without it %s", outcome(f.Exact))
	}
	fmt.Fprintf(text, "\n    %s\n", best.Directive)
	for _, loop := range best.Loops[:min(len(best.Loops), mostLoops)] {
		fmt.Fprintf(text, "    %s: loop: %s, %.1fx\n", v.placeOf(loop.Pos), count(loop.Lanes, "lane"), loop.Gain)
	}
	if len(best.Loops) > mostLoops {
		fmt.Fprintf(text, "    and %s\n", count(len(best.Loops)-mostLoops, "more loop"))
	}
	if v.pkg.UsesCgo() {
		text.WriteString("    a package that uses cgo cannot hold Go assembly: move the function to a package of its own\n")
	}
}

func qualifiedName(fn *types.Func) string {
	name := fn.Name()
	if receiver := load.ReceiverType(fn); receiver != nil {
		name = receiver.Obj().Name() + "." + name
	}
	return fn.Pkg().Name() + "." + name
}
