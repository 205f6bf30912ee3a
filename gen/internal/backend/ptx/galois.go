package ptx

import "github.com/lanes/lanes/gen/internal/ir"

// galois returns lane i of an operation on polynomials over GF(2).
func (s *scalarizer) galois(old *ir.Value, i int) *ir.Value {
	x, y := s.lanes[old.Args[0]], s.lanes[old.Args[len(old.Args)-1]]
	switch old.Op {
	case ir.CarrylessMul:
		lower, upper := s.CarrylessHalves(x[old.FactorLane(0, i)], y[old.FactorLane(1, i)])
		return values(lower, upper)[i%2]
	case ir.GFMul:
		return s.FieldProduct(x[i], y[i])
	case ir.GFInverse:
		inverses := place{s.Data(ir.FieldInverses[:]), s.Convert(ir.ZExt, ir.I64, x[i]), 1, 1}
		return s.load(inverses, x[i].Type)[0]
	}
	// A product puts a column in each byte that has its bit.
	const eachByte = 0x0101010101010101
	sum, columns := s.Int(old.Aux*eachByte), s.Columns(y[i])
	for j := range int64(8) {
		column := s.DoInt(ir.And, s.DoInt(ir.ShrU, columns, 56-8*j), 0xff)
		sum = s.Do(ir.Xor, sum, s.Do(ir.Mul, s.DoInt(ir.And, s.DoInt(ir.ShrU, x[i], j), eachByte), column))
	}
	return sum
}
