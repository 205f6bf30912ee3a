package arm64

import (
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// costs lies between Arm's Neoverse N1 and V1.
var costs = &target.Costs{
	ScalarIssue: 4, VectorIssue: 5, CountsBitsInVector: true,
	Scalar: [target.NumClasses]target.Cost{
		target.Simple:      {Unit: target.IntegerUnit, Busy: 0.28, Latency: 1},
		target.Multiply:    {Unit: target.MultiplyUnit, Busy: 0.75, Latency: 3},
		target.Divide:      {Unit: target.DivideUnit, Busy: 7, Latency: 10},
		target.Float:       {Unit: target.VectorUnit, Busy: 0.35, Latency: 3},
		target.FloatDivide: {Unit: target.DivideUnit, Busy: 3.5, Latency: 11},
		target.Load:        {Unit: target.LoadUnit, Busy: 0.4, Latency: 4},
		target.Store:       {Unit: target.StoreUnit, Busy: 0.6},
		target.Branch:      {Unit: target.BranchUnit, Busy: 0.5},
	},
	Vector: [target.NumClasses]target.Cost{
		target.Simple:      {Unit: target.VectorUnit, Busy: 0.35, Latency: 2},
		target.Multiply:    {Unit: target.VectorUnit, Busy: 0.75, Latency: 4},
		target.Float:       {Unit: target.VectorUnit, Busy: 0.35, Latency: 3},
		target.FloatDivide: {Unit: target.DivideUnit, Busy: 6, Latency: 12},
		target.Load:        {Unit: target.LoadUnit, Busy: 0.4, Latency: 6},
		target.Store:       {Unit: target.StoreUnit, Busy: 0.6},
		target.Shuffle:     {Unit: target.VectorUnit, Busy: 0.35, Latency: 2},
		target.Transfer:    {Unit: target.ShuffleUnit, Busy: 1, Latency: 4},
	},
	Sequences: map[ir.Op][4]int{
		ir.Mul: {3: 7}, ir.MulHiS: {3, 3, 3, 23}, ir.MulHiU: {3, 3, 3, 16},
		ir.DivS: {31, 13, 17, 33}, ir.DivU: {31, 13, 17, 33}, ir.RemS: {32, 14, 18, 49}, ir.RemU: {32, 14, 18, 49},
		ir.Shl: {3, 3, 3, 4}, ir.ShrS: {4, 4, 4, 5}, ir.ShrU: {4, 4, 4, 5}, ir.RotL: {8, 10, 10, 11},
		ir.MinS: {3: 2}, ir.MaxS: {3: 2}, ir.MinU: {3: 2}, ir.MaxU: {3: 2}, ir.Ne: {2, 2, 2, 2},
		ir.PopCount: {1, 2, 3, 4}, ir.Clz: {3: 10}, ir.Ctz: {5, 6, 6, 6}, ir.BitReverse: {1, 2, 2, 2},
		ir.FLesser: {2: 2, 2}, ir.FGreater: {2: 2, 2}, ir.FMinInf: {2: 7, 7}, ir.FMaxInf: {2: 7, 7},
		ir.FToS: {2: 7, 7}, ir.FToU: {3: 11},
	},
}
