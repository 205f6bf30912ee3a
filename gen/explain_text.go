package gen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func (p place) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// explanationText lists each function, under it its instruction sets, and under those its loops with their notes.
func explanationText(functions []explainedFunction) string {
	var text strings.Builder
	for _, f := range functions {
		fmt.Fprintf(&text, "%s: %s\n", f.place, f.Name)
		for _, t := range f.Targets {
			fmt.Fprintf(&text, "  %s\n", strings.Join(append([]string{t.ISA}, t.Needs...), " with "))
			for _, loop := range t.Loops {
				loop.write(&text)
			}
			if len(t.Loops) == 0 {
				text.WriteString("    no loops\n")
			}
			if t.Idle {
				text.WriteString("    nothing gains, so there is no assembly for it\n")
			}
		}
	}
	return cmp.Or(text.String(), "no function is marked //lanes:compile\n")
}

func (l explainedLoop) write(text *strings.Builder) {
	detail := func(holds bool, format string, args ...any) {
		if holds {
			fmt.Fprintf(text, "      "+format+"\n", args...)
		}
	}
	subject, outcome := "loop", count(l.Lanes, "lane")
	if l.Items {
		subject = "work-items"
	}
	if l.Lanes == 1 && !slices.ContainsFunc(l.Notes, func(n explainedNote) bool { return n.isObstacle }) {
		outcome = "no lanes of its own"
	}
	if l.Parallel {
		outcome += ", on all cores"
	}
	if l.InGo {
		outcome += ", run by Go"
	}
	fmt.Fprintf(text, "    %s: %s: %s\n", l.place, subject, outcome)
	for _, n := range l.Notes {
		detail(true, "%s: %s", n.place, n.sentence())
	}
	detail(l.Lanes > 1 && len(l.Notes) == 0, "no gather, scatter or check in the loop")
	detail(l.Transforms != "", "%s", l.Transforms)
	detail(l.Lanes > 1 && l.Gain > 0, "predicted: %.1f times as fast as scalar code", l.Gain)
	detail(l.Lanes == 1 && l.Gain > 0, "predicted: vector code could have as little as %.1f times the speed", l.Gain)
	detail(l.MinIterations > 1, "fewer than %d iterations run as scalar code", l.MinIterations)
	spills := count(l.Spills, "instruction") + " to spill and reload registers"
	detail(l.Spills > 0 && l.Lanes == 1 && !l.InGo, "%s", spills)
	detail(l.Spills > 0 && l.Lanes > 1, "%s; to avoid them, keep fewer or narrower values live, or split the loop", spills)
}

func (n explainedNote) sentence() string {
	if n.Advice == "" {
		return n.Text
	}
	return n.Text + "; to avoid it, " + n.Advice
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
