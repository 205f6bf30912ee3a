// Package samples holds functions that the tests run both as Go and as IR.
package samples

// Control lists the samples of branches and jumps.
var Control = []any{
	earlyReturns, labels, switches, fallsThrough, shortCircuits, namedResults, panics, elseLeaves,
	nestedReturn, searchInCallee, forever, breakInSwitch, deepBreak, exitAssigns, constantFlag,
}

func earlyReturns(a, b, c int) int {
	if a > b {
		if b > c {
			return 1
		}
		a += 10
	} else if a == b {
		return 2
	}
	if x := a - c; x > 2 {
		return x
	}
	return a * b
}

func labels(x []int32, n int8) (sum int32) {
outer:
	for i := range n {
		sum++
	inner:
		for j, v := range x {
			switch {
			case v == 1 && j > int(i):
				continue outer
			case v == 2:
				continue inner
			case v == 3 && j > 20:
				break outer
			case v == 4:
				break
			case v == 5 && j > 9:
				break inner
			default:
				sum += v
			}
			sum ^= int32(j)
		}
		sum *= 3
	}
	return
}

func switches(a uint8, s string) int {
	n := 0
	switch b := a + 1; b {
	default:
		n = 7
	case 1, 3, a * 2:
		if s == "" {
			break
		}
		n = 1
	case 4:
		return -1
	}
	switch s {
	case "a", "abc":
		n += 100
	case "ab":
	}
	return n
}

func fallsThrough(a int) (n int) {
	switch a {
	case 0:
		n++
		fallthrough
	default:
		for i := 0; i < 3; i++ {
			n += i
		}
		if a == 5 {
			break
		}
		fallthrough
	case 2:
		n *= 10
	case 3:
		n = 9
	}
	return n
}

func bump(p *int) bool { *p++; return *p%2 == 0 }

func shortCircuits(x []int, i, n int) (int, bool) {
	ok := i < len(x) && x[i] > 2 || bump(&n) && !bump(&n)
	return n, ok
}

func namedResults(a, b int) (x, y int, _ bool) {
	x, y = a, b
	if a > b {
		return y, x, true
	}
	{
		x := 5
		y += x
	}
	return
}

type code int

func panics(a int) int {
	if a == 1 {
		panic("one")
	}
	switch a {
	case 2:
		panic(code(2))
	case 3, 4, 5, 6:
		return a
	}
	panic("other")
}

func elseLeaves(x []int16) (n int16) {
	for _, v := range x {
		if v < 6 {
			n += v
		} else {
			break
		}
		if v&1 == 0 {
			n++
		} else {
			continue
		}
		n *= 3
	}
	if n > 0 {
		n--
	} else {
		return 77
	}
	return n * 2
}

func nestedReturn(rows [][]int8, want int8) (int, int) {
	for i, row := range rows {
		for j, v := range row {
			if v == want && j > 3 {
				return i, j
			}
			if v == 7 {
				break
			}
		}
	}
	return -1, -1
}

func after(x []byte, c byte) []byte {
	for i, v := range x {
		if v == c {
			return x[i+1:]
		}
	}
	return nil
}

func searchInCallee(x []byte, c byte) (n int) {
	for x = after(x, c); x != nil; x = after(x, c) {
		n += len(x)
	}
	return n
}

func forever(n uint8) int {
	steps := 0
	for {
		if n <= 1 || steps > 50 {
			return steps
		}
		steps++
		if n%2 == 0 {
			n /= 2
			continue
		}
		n = 3*n + 1
	}
}

func breakInSwitch(x []uint8) (n int) {
	for _, v := range x {
		switch v {
		case 0:
			continue
		case 1:
			if n > 40 {
				return -n
			}
		case 2:
			break
		}
		n++
	}
	return n
}

func deepBreak(x []int) (at, sum int) {
	at = -1
	for i, v := range x {
		if v > 2 {
			if sum > 30 {
				at = i
				break
			} else if v == 7 {
				return 0, 0
			}
			sum++
		}
		sum += v
	}
	return at, sum
}

func exitAssigns(x []int, out []int) (a, b int) {
	for i, v := range x {
		a++
		if v == 3 {
			out[i] = a
			a, b = v*i, x[i/2]
			break
		}
		if v == 4 {
			b = 9
			break
		}
	}
	return a, b
}

func constantFlag(n uint8) (r int) {
	first, second, third := true, false, false
	for range n {
		if third {
			r += 100
		}
		if second {
			third = true
		}
		if !first {
			second = true
		}
		first = false
	}
	return r
}
