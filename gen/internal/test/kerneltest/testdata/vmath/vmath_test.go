package vmath

import "testing"

func TestExp(t *testing.T)   { check(t, "d0758bceed16ed27", 1, Exp, exp, Exp, exp) }
func TestExp2(t *testing.T)  { check(t, "4023cb7c3ff417b5", 1, Exp2, exp2, Exp2, exp2) }
func TestLog(t *testing.T)   { check(t, "efda45d594f0215e", 1, Log, log, Log, log) }
func TestLog2(t *testing.T)  { check(t, "aa7d1d177ca95435", 1, Log2, log2, Log2, log2) }
func TestSin(t *testing.T)   { check(t, "293745aab71c425c", 1, Sin, sin, Sin, sin) }
func TestCos(t *testing.T)   { check(t, "b8592040f030ee47", 1, Cos, cos, Cos, cos) }
func TestTan(t *testing.T)   { check(t, "b7c4d904659d9093", 1, Tan, tan, Tan, tan) }
func TestAsin(t *testing.T)  { check(t, "6a7c03ddd3a6e197", 1, Asin, asin, Asin, asin) }
func TestAcos(t *testing.T)  { check(t, "dd68cc56aa866abb", 1, Acos, acos, Acos, acos) }
func TestAtan(t *testing.T)  { check(t, "2711e2756602ffc5", 1, Atan, atan, Atan, atan) }
func TestTanh(t *testing.T)  { check(t, "df0f379a4a616add", 1, Tanh, tanh, Tanh, tanh) }
func TestErf(t *testing.T)   { check(t, "9a161b45f18a5d1d", 1, Erf, erf, Erf, erf) }
func TestSqrt(t *testing.T)  { check(t, "2ef33328d1a9e6dc", 1, Sqrt, sqrt, Sqrt, sqrt) }
func TestAbs(t *testing.T)   { check(t, "0ea21f434bdc24d7", 1, Abs, abs, Abs, abs) }
func TestFloor(t *testing.T) { check(t, "a337de17dd8a6420", 1, Floor, floor, Floor, floor) }
func TestCeil(t *testing.T)  { check(t, "9e69e92f370b850c", 1, Ceil, ceil, Ceil, ceil) }
func TestTrunc(t *testing.T) { check(t, "54bd10f8c35573f7", 1, Trunc, trunc, Trunc, trunc) }
func TestRoundToEven(t *testing.T) {
	check(t, "602578ac63b5d6cc", 1, RoundToEven, roundToEven, RoundToEven, roundToEven)
}
func TestPow(t *testing.T)   { check(t, "55bf2bf3e96369d4", 2, Pow, pow, Pow, pow) }
func TestAtan2(t *testing.T) { check(t, "d0b8f693975737b4", 2, Atan2, atan2, Atan2, atan2) }
func TestMod(t *testing.T)   { check(t, modHash, 2, Mod, mod, Mod, mod) }
func TestFMA(t *testing.T)   { check(t, "49d88ed652d2eb24", 3, FMA, fma, FMA, fma) }

const modHash = "bbe1fa24ab225414"

func TestMathMod(t *testing.T) { check(t, modHash, 2, MathMod, mathMod, MathMod, mathMod) }
