package gen

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/twin"
)

// explain lists each function, under it its instruction sets, and under those its loops with what costs time in them.
func explain(folders []*folder) string {
	var text strings.Builder
	for _, folder := range folders {
		for _, u := range folder.units {
			for _, f := range u.Functions {
				for _, instance := range f.Instances {
					fmt.Fprintf(&text, "%s: %s%s\n", u.position(f.Decl.Name.Pos()), f.Name(), instance.Label())
					for _, v := range instance.Variants {
						fmt.Fprintf(&text, "  %s\n%s", v.Target.ISA, u.explainVariant(f, v))
					}
				}
			}
		}
	}
	return cmp.Or(text.String(), "no function is marked //lanes:compile\n")
}

func (u *unit) explainVariant(f *twin.Function, v *twin.Variant) string {
	var text strings.Builder
	line := func(indent int, pos token.Pos, format string, args ...any) {
		fmt.Fprintf(&text, "%*s%s: %s\n", 2*indent, "", u.position(cmp.Or(pos, f.Decl.Name.Pos())), fmt.Sprintf(format, args...))
	}
	for _, report := range v.Reports {
		subject := "loop"
		if report.Items {
			subject = "work-items"
		}
		line(2, report.Pos, "%s: %s", subject, count(report.Lanes, "lane"))
		for _, note := range report.Notes {
			line(3, cmp.Or(note.Pos, report.Pos), "%s", strings.TrimSuffix(note.Kind.String()+"; to avoid it, "+note.Kind.Advice(), "; to avoid it, "))
		}
		if len(report.Notes) == 0 {
			text.WriteString("      no gather, scatter or check in the loop\n")
		}
	}
	if len(v.Reports) == 0 {
		text.WriteString("    no loop is marked //lanes:simd, so only operations on simd.Vec use vectors\n")
	}
	spilled := false
	for _, pos := range slices.Sorted(maps.Keys(v.Code.Spills)) {
		if n := v.Code.Spills[pos]; n > 0 {
			line(2, pos, "%s to spill and reload registers; to avoid them, keep fewer or narrower values live, or split the loop", count(n, "instruction"))
			spilled = true
		}
	}
	if !spilled {
		text.WriteString("    no spills in inner loops\n")
	}
	return text.String()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
