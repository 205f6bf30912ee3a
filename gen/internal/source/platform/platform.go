package platform

import (
	"go/build"
	"io"
	"iter"
	"slices"
	"strings"
)

// maxTags bounds the tags whose combinations are tried.
const maxTags = 10

// Release is a release of Go, by its minor number.
type Release int

// The oldest releases that build generated files.
const (
	OldestLinked     Release = 26 // those that import Lanes
	OldestStandalone Release = 21
)

// OrLater returns the constraint that Go is no older than r.
func (r Release) OrLater() Constraint { return Constraint(build.Default.ReleaseTags[r-1]) }

// Platform selects files. The zero value is linux/amd64 with cgo and no tags.
type Platform struct {
	GOOS, GOARCH string
	Tags         string // separated by commas
	NoCgo        bool
}

// Satisfy returns a platform on which c holds under this release of Go: the zero Platform if it will do.
func (c Constraint) Satisfy() (Platform, bool) {
	p, ok := c.search(c.Tags(), build.Default.ReleaseTags)
	if p == (Platform{GOOS: "linux", GOARCH: "amd64"}) {
		p = Platform{}
	}
	return p, ok
}

// Overlaps reports whether some build, under oldest or a later release of Go, meets both c and d.
func (c Constraint) Overlaps(d Constraint, oldest Release) bool {
	both := c.And(d)
	_, ok := both.search(both.Tags(), build.Default.ReleaseTags[:oldest])
	return ok
}

// OverlapsByDefault is Overlaps among the builds that set no tag which c does not name.
func (c Constraint) OverlapsByDefault(d Constraint) bool {
	_, ok := c.And(d).search(c.Tags(), build.Default.ReleaseTags)
	return ok
}

func (c Constraint) search(free, releases []string) (Platform, bool) {
	if c == "" {
		return Platform{}, true
	}
	for p := range c.candidates(free) {
		if p.builds("x.go", "//go:build "+string(c)+"\n\npackage x", releases) {
			return p, true
		}
	}
	return Platform{}, false
}

// candidates yields platforms that differ in the systems and architectures that c names, and in the free tags.
// Those with fewer tags come first.
func (c Constraint) candidates(free []string) iter.Seq[Platform] {
	systems, arches := []string{"linux", "windows", "darwin", "freebsd"}, []string{"amd64", "arm64", "riscv64"}
	var tags []string
	for _, tag := range c.Tags() {
		switch {
		case slices.Contains(systems, tag), slices.Contains(arches, tag), tag == "unix", tag == "ignore":
		case isOS(tag):
			systems = append(systems, tag)
		case isArch(tag):
			arches = append(arches, tag)
		case slices.Contains(free, tag) && len(tags) < maxTags:
			tags = append(tags, tag)
		}
	}
	return func(yield func(Platform) bool) {
		for subset := range 1 << len(tags) {
			p := tagged(tags, subset)
			for _, p.GOOS = range systems {
				for _, p.GOARCH = range arches {
					if !yield(p) {
						return
					}
				}
			}
		}
	}
}

// tagged returns a platform that departs from the default in the tags whose bits are set.
func tagged(tags []string, subset int) Platform {
	var p Platform
	var chosen []string
	for i, tag := range tags {
		switch {
		case subset>>i&1 == 0:
		case tag == "cgo":
			p.NoCgo = true
		default:
			chosen = append(chosen, tag)
		}
	}
	p.Tags = strings.Join(chosen, ",")
	return p
}

// go/build keeps its lists of systems and architectures to itself, but shows them in the file names that it rejects.
func isOS(word string) bool {
	return !Platform{GOOS: "-", GOARCH: "amd64"}.builds("x_"+word+"_amd64.go", "package x", nil)
}

func isArch(word string) bool {
	return !isOS(word) && !Platform{GOOS: "-", GOARCH: "-"}.builds("x_"+word+".go", "package x", nil)
}

func (p Platform) builds(name, source string, releases []string) bool {
	context := build.Context{
		GOOS: p.GOOS, GOARCH: p.GOARCH, CgoEnabled: !p.NoCgo, Compiler: "gc",
		BuildTags: strings.Split(p.Tags, ","), ReleaseTags: releases,
		OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(source)), nil },
	}
	ok, err := context.MatchFile("", name)
	return ok && err == nil
}
