// Package directive finds and parses the //lanes: comments of a file.
package directive

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

const (
	compileWord  = "//lanes:compile"
	simdWord     = "//lanes:simd"
	parallelWord = "//lanes:parallel"
)

// Compile is a //lanes:compile directive.
type Compile struct {
	Pos   token.Pos
	Decl  *ast.FuncDecl
	Twin  string
	Fast  bool
	GPU   bool
	Lists []TypeList
	// Further holds the lists of the directives that repeat this one for other types.
	Further [][]TypeList
}

// TypeList is one T=type,type,... of a directive.
type TypeList struct {
	Param string
	Types []string
}

// Loop is a //lanes:simd or //lanes:parallel directive.
type Loop struct {
	Pos   token.Pos
	Decl  *ast.FuncDecl // the function that holds the loop
	Stmt  ast.Stmt      // the loop, without its label
	Lanes int           // that it asks for, or 0
}

// Set is the directives of some files, in source order.
type Set struct {
	Compiles []*Compile
	Loops    []Loop // of //lanes:simd
	Parallel []Loop
	Errors   []*ir.Error
}

// Anything that a reader would take for a directive is one, so that a slip is reported.
var attempt = regexp.MustCompile(`^(//|/\*)(?i:lanes:\w|lanes?\s*:\s*(compile|simd|parallel)\b)|^//\s+(?i:lanes:(compile\s+\S+(\s+(fast|gpu|\S+=\S+))*|simd(\s+\d+)?|parallel))\s*$`)

// Add finds the directives of a file that was parsed with its comments.
func (s *Set) Add(fset *token.FileSet, file *ast.File) {
	s.AddWithin(fset, file, file.FileStart, file.FileEnd)
}

// AddWithin is Add for the part of a file between two positions.
func (s *Set) AddWithin(fset *token.FileSet, file *ast.File, from, to token.Pos) {
	index := newLineIndex(fset, file)
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Pos() < from || to < comment.Pos() || !attempt.MatchString(comment.Text) {
				continue
			}
			if err := s.add(index, group, comment); err != nil {
				s.Errors = append(s.Errors, err)
			}
		}
	}
}

// First returns the position of some directive, well formed or not, or NoPos.
func (s *Set) First() token.Pos {
	switch {
	case len(s.Compiles) > 0:
		return s.Compiles[0].Pos
	case len(s.Loops) > 0:
		return s.Loops[0].Pos
	case len(s.Parallel) > 0:
		return s.Parallel[0].Pos
	case len(s.Errors) > 0:
		return s.Errors[0].Pos
	}
	return token.NoPos
}

func (s *Set) add(index *lineIndex, group *ast.CommentGroup, comment *ast.Comment) *ir.Error {
	pos := comment.Pos()
	text, _, _ := strings.Cut(comment.Text, " //")
	words := split(text, " \t\r")
	switch words[0] {
	case compileWord:
		decl := documented(index.file, group)
		if decl == nil {
			return ir.Errorf(pos, "%s must stand in the doc comment of a function or method, with no blank line below it", compileWord)
		}
		compile := &Compile{Pos: pos, Decl: decl}
		if err := compile.parse(words[1:]); err != nil {
			return err
		}
		if i := slices.IndexFunc(s.Compiles, compile.repeats); i >= 0 {
			s.Compiles[i].Further = append(s.Compiles[i].Further, compile.Lists)
		} else {
			s.Compiles = append(s.Compiles, compile)
		}
	case simdWord:
		lanes, err := parseLanes(pos, words[1:])
		if err != nil {
			return err
		}
		return index.addLoop(&s.Loops, group, Loop{Pos: pos, Lanes: lanes}, simdWord)
	case parallelWord:
		if len(words) > 1 {
			return ir.Errorf(pos, "%s takes no options: the number of cores follows GOMAXPROCS, and fast goes on the function's %s", parallelWord, compileWord)
		}
		return index.addLoop(&s.Parallel, group, Loop{Pos: pos}, parallelWord)
	default:
		return ir.Errorf(pos, "unknown directive %q: write %s, %s or %s, in lower case and without spaces", text, compileWord, simdWord, parallelWord)
	}
	return nil
}

func (x *lineIndex) addLoop(loops *[]Loop, group *ast.CommentGroup, loop Loop, word string) *ir.Error {
	loop.Decl, loop.Stmt = x.loopBelow(group)
	if loop.Stmt == nil {
		return ir.Errorf(loop.Pos, "%s must stand on a line of its own, directly above a for loop", word)
	}
	*loops = append(*loops, loop)
	return nil
}

func parseLanes(pos token.Pos, words []string) (int, *ir.Error) {
	if len(words) == 0 {
		return 0, nil
	}
	if slices.Contains(words, "fast") {
		return 0, ir.Errorf(pos, "%s takes only a number of lanes; fast goes on the function's %s", simdWord, compileWord)
	}
	text := strings.Join(words, " ")
	lanes, err := strconv.Atoi(text)
	if err != nil || lanes < 1 || lanes > ir.MaxLoopLanes || lanes&(lanes-1) != 0 {
		return 0, ir.Errorf(pos, "%s takes a number of lanes, which is a power of two from 1 to %d, not %q", simdWord, ir.MaxLoopLanes, text)
	}
	return lanes, nil
}

func (c *Compile) parse(words []string) *ir.Error {
	if len(words) == 0 || !token.IsIdentifier(words[0]) || words[0] == "_" || words[0] == "fast" || words[0] == "gpu" {
		return ir.Errorf(c.Pos, "%s needs the name of the function to generate: %[1]s Name [fast] [gpu] [T=type,...]", compileWord)
	}
	c.Twin = words[0]
	for _, word := range words[1:] {
		param, list, isList := strings.Cut(word, "=")
		switch {
		case word == "fast":
			c.Fast = true
		case word == "gpu":
			c.GPU = true
		case isList && (list == "" || strings.HasSuffix(list, ",")):
			return ir.Errorf(c.Pos, "a type is missing after %q: write the list without spaces, as in T=float32,float64", word)
		case isList:
			c.Lists = append(c.Lists, TypeList{Param: param, Types: split(list, ",")})
		default:
			return ir.Errorf(c.Pos, "unknown option %q: the options are fast, gpu and T=type,...", word)
		}
	}
	return nil
}

// repeats reports whether c differs from first only in its types.
func (c *Compile) repeats(first *Compile) bool {
	return c.Decl == first.Decl && c.Twin == first.Twin && c.Fast == first.Fast && c.GPU == first.GPU && len(c.Lists) > 0
}

// split cuts text at the separators that stand outside all brackets.
func split(text, separators string) []string {
	depth := 0
	return strings.FieldsFunc(text, func(r rune) bool {
		switch r {
		case '[', '(', '{':
			depth++
		case ']', ')', '}':
			depth--
		}
		return depth == 0 && strings.ContainsRune(separators, r)
	})
}

// OnBuffers returns the name of the launcher that takes buffers, which gpu adds.
func (c *Compile) OnBuffers() string { return c.Twin + "On" }

// Names returns the names that are generated.
func (c *Compile) Names() []string {
	if c.GPU {
		return []string{c.Twin, c.OnBuffers()}
	}
	return []string{c.Twin}
}
