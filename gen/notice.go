package gen

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/twin"
)

// notify names each twin that only calls its source, with the first reason that explain has.
func notify(w io.Writer, folders []*folder) error {
	var lines []string
	for _, folder := range folders {
		for _, u := range folder.units {
			for _, f := range u.inSourceOrder() {
				if f.Kernel || f.Gains() || len(u.Targets) == 0 {
					continue
				}
				does := "calls it"
				if f.Outline != nil && f.Outline.Recovers {
					does = "runs its statements"
				}
				line := fmt.Sprintf("lanes: nothing in %s (%s) gains, so %s just %s%s\n", f.Func.Name(), u.placeOf(f.Decl.Name.Pos()).line(), f.Twin, does, u.whyIdle(f))
				if !slices.Contains(lines, line) {
					lines = append(lines, line)
				}
			}
		}
	}
	_, err := io.WriteString(w, strings.Join(lines, ""))
	return err
}

func (u *unit) whyIdle(f *twin.Function) string {
	loops := u.explainInstance(f, &twin.Instance{TypeArgs: f.Mark.Instances[0]}).Targets[0].Loops
	for _, loop := range loops {
		for _, note := range loop.Notes {
			if note.isObstacle {
				return note.asReason()
			}
		}
	}
	if len(loops) == 0 && f.Outline != nil && !f.Outline.Recovers {
		return u.goNote(f.Outline.Refusal, "left to Go").asReason()
	}
	return ""
}

func (n explainedNote) asReason() string {
	return fmt.Sprintf("\n\t%s (%s)", n.sentence(), n.line())
}

// line has no column and starts no line, since editors and scripts take "file:line:column: text" for an error.
func (p place) line() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }
