package ir

import (
	"fmt"
	"strings"
)

func (v *Value) String() string {
	if bits, ok := v.Bits(); ok {
		if v.Type.Kind.IsFloat() {
			return fmt.Sprintf("%g:%s", v.Type.Kind.Float(bits), v.Type)
		}
		return fmt.Sprintf("%d:%s", v.Type.Kind.Signed(bits), v.Type)
	}
	return fmt.Sprintf("v%d", v.ID)
}

// Describe returns v's definition on one line, without its regions.
func (v *Value) Describe() string {
	var s strings.Builder
	if defs := v.Defs(); len(defs) > 0 {
		fmt.Fprintf(&s, "%s = ", typed(defs))
	}
	if v.mayGuard() && v.latest == v {
		fmt.Fprintf(&s, "g%d: ", v.ID)
	}
	fmt.Fprintf(&s, "%s%v", v.Op, v.Args)
	if v.Guards != nil {
		fmt.Fprintf(&s, " after%v", v.Guards)
	}
	if v.Name != "" {
		s.WriteString(" " + v.Name)
	}
	if v.Aux != 0 {
		fmt.Fprintf(&s, " aux=%d", v.Aux)
	}
	if v.Table != nil {
		fmt.Fprintf(&s, " %x", v.Table)
	}
	s.WriteString([...]string{Marked: " marked", Bulk: " bulk", Items: " items", Short: " short", Rows: " rows", Blocks: " blocks", Inspector: " inspector", Tail: " tail"}[v.Mode])
	if v.Auto && v.Mode == Marked {
		s.WriteString(" auto")
	}
	if v.AskedLanes > 0 {
		fmt.Fprintf(&s, " lanes=%d", v.AskedLanes)
	}
	return s.String()
}

// String gives g7 for what the operation labelled so tests, g7* for all that holds after it, and g7/v9 for the lanes of v9.
func (g Guard) String() string {
	s := fmt.Sprint("g", g.At.ID)
	if g.All {
		s += "*"
	}
	if g.Lanes != nil {
		s += "/" + g.Lanes.String()
	}
	return s
}

// Defs returns the values that operation v defines in its own region.
func (v *Value) Defs() []*Value {
	switch {
	case v.Final != nil:
		return append(v.Results[:len(v.Results):len(v.Results)], v.Final)
	case v.Type.Kind != Void:
		return []*Value{v}
	}
	return v.Results
}

func typed(values []*Value) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = fmt.Sprintf("v%d:%s", v.ID, v.Type)
	}
	return strings.Join(parts, ", ")
}

func (f *Func) String() string {
	var s strings.Builder
	fmt.Fprintf(&s, "func %s", f.Name)
	f.Body.print(&s, "")
	return s.String() + "\n"
}

func (r *Region) print(s *strings.Builder, indent string) {
	if r.Role == Cold {
		s.WriteString(" cold")
	}
	if r.Index != nil {
		fmt.Fprintf(s, " %s", r.Index)
	}
	if len(r.Params) > 0 {
		fmt.Fprintf(s, " (%s)", typed(r.Params))
	}
	fmt.Fprintf(s, " g%d: {\n", r.Entry.ID)
	for _, v := range r.Ops {
		if _, printedInPlace := v.Bits(); printedInPlace {
			continue
		}
		fmt.Fprintf(s, "%s  %s", indent, v.Describe())
		for _, inner := range v.Regions {
			inner.print(s, indent+"  ")
		}
		s.WriteByte('\n')
	}
	if len(r.Out) > 0 {
		fmt.Fprintf(s, "%s  out %v\n", indent, r.Out)
	}
	s.WriteString(indent + "}")
}
