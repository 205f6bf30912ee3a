package front

import (
	"go/constant"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Site is one way to panic, on one line. A failed Check supplies two integers, a and b.
type Site struct {
	Kind     SiteKind
	Unsigned bool           // a has an unsigned type of 64 bits, and is printed so
	Text     string         // of a Fault
	Value    constant.Value // of a Constant
	Type     types.Type     // of a Constant: a basic type, or a named one
	File     string         // in the package's folder; empty for another package's
	Line     int
}

// SiteKind says what a Site raises.
type SiteKind uint8

// The kinds of site.
const (
	Index      SiteKind = iota // x[a] where len(x) is b
	SliceCap                   // x[:a] where cap(x) is b
	SliceLen                   // x[:a] where x is a string or an array of length b
	SliceOrder                 // x[a:b] where a is negative or above b
	Slice3Cap                  // x[::a] where cap(x) is b
	Slice3Len                  // x[::a] where x is an array of length b
	Slice3High                 // x[:a:b] where a is negative or above b
	Slice3Low                  // x[a:b:] likewise
	SliceArray                 // a slice of length a converted to an array of length b
	Divide                     // an integer division by zero
	Shift                      // a negative shift count
	Nil                        // a nil pointer dereference
	Constant                   // panic(Type(Value))
	Fault                      // a runtime.Error whose message is Text, with its first %d or %u (if any) replaced by a and its second by b
)

func (s Site) equal(t Site) bool {
	if s.Kind != t.Kind || s.Unsigned != t.Unsigned || s.Text != t.Text || s.File != t.File || s.Line != t.Line {
		return false
	}
	return s.Kind != Constant || types.Identical(s.Type, t.Type) && constant.Compare(s.Value, token.EQL, t.Value)
}

// siteKey is the part of a Site that a map can compare.
type siteKey struct {
	text, file string
	line       int
}

// indexOf returns the number of a site, and adds it if it is new.
func (c *Compiler) indexOf(s Site) int {
	key := siteKey{s.Text, s.File, s.Line}
	for _, i := range c.siteIndices[key] {
		if i < len(c.sites) && c.sites[i].equal(s) {
			return i
		}
	}
	if !slices.Contains(c.siteIndices[key], len(c.sites)) {
		c.siteIndices[key] = append(c.siteIndices[key], len(c.sites))
	}
	c.sites = append(c.sites, s)
	return len(c.sites) - 1
}

// fault returns the site of a runtime.Error.
func fault(text string) Site { return Site{Kind: Fault, Text: "runtime error: " + text} }

// check panics at site unless ok holds.
func (l *lowerer) check(site Site, ok, a, b *ir.Value) {
	if l.deferred != nil {
		pos := l.frame.pos
		*l.deferred = append(*l.deferred, func() {
			l.at(pos)
			l.check(site, ok, a, b)
		})
		return
	}
	if l.holds(ok) {
		return
	}
	if l.frame.isModel() { // none of its checks can fail
		l.assume(ok, l.Here())
		return
	}
	if l.pkg.Scope().Innermost(l.Pos) != nil {
		at := l.src.Fset().PositionFor(l.Pos, false)
		site.File, site.Line = filepath.Base(at.Filename), at.Line
	}
	if named, ok := site.Type.(interface{ Obj() *types.TypeName }); ok {
		l.mention(named.Obj())
	}
	l.assume(ok, l.OpAux(ir.Check, ir.Type{}, int64(l.indexOf(site)), ok, a, b).Passed())
}

// require is check for a site that reports no numbers.
func (l *lowerer) require(site Site, ok *ir.Value) { l.check(site, ok, l.Int(0), l.Int(0)) }

// encloses reports whether inner is outer or lies in it.
func encloses(outer, inner *ir.Region) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent
	}
	return inner != nil
}
