package bytetable

import "github.com/lanes/lanes/gen/internal/ir"

// separable is rows[i>>4] op columns[i&15]. Counts of bits are sums, and all that is linear over GF(2) is an Xor.
type separable struct {
	op            ir.Op
	rows, columns line
	column        columnMask
}

func (m matrix) separations() (formulas []Formula) {
	for _, op := range []ir.Op{ir.Xor, ir.Add} {
		rest := m.mapped(func(i int, c cell) cell {
			if op == ir.Xor {
				return c ^ m[0][i%Side]
			}
			return (c - m[0][i%Side]) & 0xff
		})
		if rest != rest.mapped(func(i int, _ cell) cell { return rest[i/Side][0] }) {
			continue
		}
		s := separable{op: op, columns: m[0], column: m.columnMask()}
		for i, row := range rest {
			s.rows[i] = max(row[0], 0)
		}
		formulas = append(formulas, s)
	}
	return formulas
}

func (s separable) Instructions() int {
	return s.column.instructions() + 1 + (rowInstructions+2)*oneIf(s.rows != line{})
}

func (s separable) Build(b *ir.Builder, index *ir.Value) *ir.Value {
	entry := s.columns.at(b, s.column.of(b, index))
	if s.rows == (line{}) {
		return entry
	}
	return b.Do(s.op, entry, s.rows.at(b, Row(b, index)))
}
