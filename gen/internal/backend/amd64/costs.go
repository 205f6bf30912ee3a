package amd64

import (
	"github.com/lanes/lanes/gen/internal/backend/target"
	"github.com/lanes/lanes/gen/internal/ir"
)

// The timings lie between those of AMD's Zen 3 and 4 and Intel's Ice Lake and Sapphire Rapids.

var scalarCosts = [target.NumClasses]target.Cost{
	target.Simple:      {Unit: target.IntegerUnit, Busy: 0.25, Latency: 1},
	target.Multiply:    {Unit: target.MultiplyUnit, Busy: 1, Latency: 3},
	target.Divide:      {Unit: target.DivideUnit, Busy: 7, Latency: 14},
	target.Float:       {Unit: target.VectorUnit, Busy: 0.4, Latency: 3.5},
	target.FloatDivide: {Unit: target.DivideUnit, Busy: 4, Latency: 12},
	target.Load:        {Unit: target.LoadUnit, Busy: 0.4, Latency: 5},
	target.Store:       {Unit: target.StoreUnit, Busy: 0.75},
	target.Branch:      {Unit: target.BranchUnit, Busy: 0.5},
}

var avx2Costs = &target.Costs{
	ScalarIssue: 4, VectorIssue: 6, MaskedAccessBytes: 4, Scalar: scalarCosts,
	Vector: [target.NumClasses]target.Cost{
		target.Simple:      {Unit: target.VectorUnit, Busy: 0.28, Latency: 1},
		target.Multiply:    {Unit: target.VectorUnit, Busy: 0.6, Latency: 4},
		target.Float:       {Unit: target.VectorUnit, Busy: 0.4, Latency: 4},
		target.FloatDivide: {Unit: target.DivideUnit, Busy: 5.5, Latency: 12},
		target.Load:        {Unit: target.LoadUnit, Busy: 0.6, Latency: 8},
		target.Store:       {Unit: target.StoreUnit, Busy: 1.2},
		target.MaskedStore: {Unit: target.StoreUnit, Busy: 6},
		target.Shuffle:     {Unit: target.ShuffleUnit, Busy: 0.75, Latency: 3},
		target.Transfer:    {Unit: target.ShuffleUnit, Busy: 0.9, Latency: 4},
	},
	Sequences: map[ir.Op][4]int{
		ir.Mul: {7, 1, 1, 9}, ir.MulHiS: {12, 1, 7, 22}, ir.MulHiU: {10, 1, 7, 15},
		ir.DivS: {33, 15, 11, 74}, ir.DivU: {33, 15, 21, 48}, ir.RemS: {42, 18, 14, 81}, ir.RemU: {42, 18, 24, 55},
		ir.Shl: {19, 8, 1, 1}, ir.ShrS: {23, 10, 1, 5}, ir.ShrU: {18, 8, 1, 1}, ir.RotL: {39, 20, 7, 7},
		ir.MinS: {3: 3}, ir.MaxS: {3: 3}, ir.MinU: {3: 5}, ir.MaxU: {3: 5}, ir.Abs: {3: 4},
		ir.Select: {2, 2, 2, 2}, ir.Ne: {2, 2, 2, 2}, ir.LeS: {2, 2, 2, 2}, ir.LtU: {3, 3, 3, 3}, ir.LeU: {2, 2, 2, 4},
		ir.PopCount: {6, 7, 8, 7}, ir.Clz: {8, 13, 8, 12}, ir.Ctz: {8, 9, 10, 9}, ir.BitReverse: {6, 7, 7, 7},
		ir.FMin: {2: 4, 4}, ir.FMax: {2: 6, 6}, ir.FMinInf: {2: 9, 9}, ir.FMaxInf: {2: 11, 11},
		ir.SToF: {3: 7}, ir.UToF: {2: 6, 7}, ir.FToS: {3: 8}, ir.FToU: {3: 15}, ir.FToSSat: {2: 7, 25},
	},
}

var avx512Costs = &target.Costs{
	ScalarIssue: 4, VectorIssue: 6, MaskedAccessBytes: 1, Scalar: scalarCosts,
	Vector: [target.NumClasses]target.Cost{
		target.Simple:      {Unit: target.VectorUnit, Busy: 0.5, Latency: 1},
		target.Multiply:    {Unit: target.VectorUnit, Busy: 1, Latency: 4},
		target.Float:       {Unit: target.VectorUnit, Busy: 0.6, Latency: 4},
		target.FloatDivide: {Unit: target.DivideUnit, Busy: 11, Latency: 16},
		target.Load:        {Unit: target.LoadUnit, Busy: 1, Latency: 8},
		target.Store:       {Unit: target.StoreUnit, Busy: 2},
		target.MaskedStore: {Unit: target.StoreUnit, Busy: 2},
		target.Shuffle:     {Unit: target.ShuffleUnit, Busy: 1, Latency: 3},
		target.Transfer:    {Unit: target.ShuffleUnit, Busy: 1, Latency: 4},
	},
	Sequences: map[ir.Op][4]int{
		ir.Mul: {7, 1, 1, 2}, ir.MulHiS: {11, 1, 7, 23}, ir.MulHiU: {9, 1, 7, 15},
		ir.DivS: {33, 16, 12, 38}, ir.DivU: {33, 16, 12, 50}, ir.RemS: {42, 19, 15, 42}, ir.RemU: {42, 19, 15, 54},
		ir.Shl: {8}, ir.ShrS: {10}, ir.ShrU: {7}, ir.RotL: {18, 7},
		ir.PopCount: {6, 7, 8, 7}, ir.Clz: {8, 13}, ir.Ctz: {8, 9, 5, 5}, ir.BitReverse: {6, 7, 7, 7},
		ir.FMin: {2: 4, 4}, ir.FMax: {2: 6, 6}, ir.FMinInf: {2: 9, 9}, ir.FMaxInf: {2: 11, 11},
		ir.FToU: {3: 6}, ir.FToSSat: {2: 8, 8},
	},
}
