package front

import "github.com/lanes/lanes/gen/internal/ir"

// sameLanes refuses lane counts that differ.
func (l *lowerer) sameLanes(a, b int) {
	if a != b {
		l.reject("lane counts disagree: %d and %d", a, b)
	}
}

// fit gives a mask a width, and refuses one that has another.
func (l *lowerer) fit(m *ir.Value, lanes int) *ir.Value {
	if !m.Type.IsVector() {
		return l.Splat(m, lanes)
	}
	l.sameLanes(lanes, m.Type.Lanes)
	return m
}

// like returns v with the type t of what it is merged with. Only a mask can have another.
func (l *lowerer) like(v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v == nil:
		return l.Const(t, 0)
	case v.Type == t:
		return v
	}
	return l.fit(v, t.Lanes)
}

// widest returns the type that the values, some of which may be nil, are merged in.
func widest(all ...*ir.Value) ir.Type {
	var t ir.Type
	for _, v := range all {
		if v != nil && !t.IsVector() {
			t = v.Type
		}
	}
	return t
}

// maskWords packs m, 64 lanes to a word.
func (l *lowerer) maskWords(m *ir.Value) []*ir.Value {
	var words []*ir.Value
	for first := 0; first < m.Type.Lanes; first += 64 {
		words = append(words, l.Op(ir.MaskBits, ir.I64.Scalar(), l.Slice(m, first, min(64, m.Type.Lanes-first))))
	}
	return words
}

func (l *lowerer) maskOfWords(lanes int, word func(i int) *ir.Value) *ir.Value {
	var parts []*ir.Value
	for first := 0; first < lanes; first += 64 {
		parts = append(parts, l.Op(ir.MaskFromBits, ir.Bool.Vector(min(64, lanes-first)), word(first/64)))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return l.Shuffle(ir.Picks(lanes, 0, 1), parts...)
}
