package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type instruction struct {
	address  uint64
	mnemonic string
	operands string // without the target
	target   uint64 // 0 if there is none
}

func (in instruction) isBranch() bool {
	return in.target != 0 && !slices.Contains([]string{"bl", "adr", "adrp"}, in.mnemonic)
}

// A loop is the instructions of one trip, on the path where no conditional branch is taken but the last.
type loop []instruction

// loops returns the paths from the target of each backward branch to that branch.
func loops(code []instruction) (found []loop) {
	index := func(address uint64) int {
		return slices.IndexFunc(code, func(in instruction) bool { return in.address == address })
	}
	for end, last := range code {
		if !last.isBranch() || last.target > last.address {
			continue
		}
		var path loop
		at := index(last.target)
		for ; at >= 0 && at < end && !code[at].leaves(last.target); at++ {
			if path = append(path, code[at]); code[at].mnemonic == "b" {
				at = index(code[at].target) - 1
			}
		}
		if at == end {
			found = append(found, append(path, last))
		}
	}
	return found
}

// leaves reports whether a path from start that meets in is no trip of an innermost loop.
func (in instruction) leaves(start uint64) bool {
	goesBack := in.isBranch() && in.target <= in.address && (in.target >= start || in.mnemonic == "b")
	return goesBack || in.mnemonic == "ret" || in.mnemonic == "udf"
}

func (l loop) String() string {
	var text strings.Builder
	for _, in := range l {
		text.WriteString("\t" + in.mnemonic + " " + in.operands)
		if in.target != 0 {
			text.WriteString("target")
		}
		text.WriteString("\n")
	}
	return text.String()
}

func (l loop) has(mnemonic string) bool {
	return slices.ContainsFunc(l, func(in instruction) bool { return in.mnemonic == mnemonic })
}

var vectorOperand = regexp.MustCompile(`\bv\d+\.(\d+)([bhsd])\b`)

func (l loop) isVector() bool {
	return slices.ContainsFunc(l, func(in instruction) bool { return in.mnemonic != "mov" && vectorOperand.MatchString(in.operands) })
}

// work says how much an instruction does of something that every element needs.
type work func(instruction) int

func (l loop) count(w work) (sum int) {
	for _, in := range l {
		sum += w(in)
	}
	return sum
}

func loadedBytes(in instruction) int { return movedBytes(in, "ld") }
func storedBytes(in instruction) int { return movedBytes(in, "st") }

var (
	access   = regexp.MustCompile(`^(.*), \[(\w+)`)
	register = regexp.MustCompile(`\b([bhswdxq])(?:\d+|zr)\b`)
	narrow   = regexp.MustCompile(`rs?([bhw])$`)
	sizes    = map[string]int{"b": 1, "h": 2, "s": 4, "w": 4, "d": 8, "x": 8, "q": 16}
)

func storesNothing(l loop) bool { return l.count(storedBytes) == 0 }

// movedBytes leaves out spills.
func movedBytes(in instruction, prefix string) (sum int) {
	match := access.FindStringSubmatch(in.operands)
	if !strings.HasPrefix(in.mnemonic, prefix) || match == nil || match[2] == "sp" || match[2] == "x29" {
		return 0
	}
	if size := narrow.FindStringSubmatch(in.mnemonic); size != nil {
		return sizes[size[1]]
	}
	for _, r := range register.FindAllStringSubmatch(match[1], -1) {
		sum += sizes[r[1]]
	}
	for _, v := range vectorOperand.FindAllStringSubmatch(match[1], -1) {
		lanes, _ := strconv.Atoi(v[1])
		sum += lanes * sizes[v[2]]
	}
	return sum
}

func comparedFloats(in instruction) int {
	if !strings.HasPrefix(in.mnemonic, "fcm") {
		return 0
	}
	if v := vectorOperand.FindStringSubmatch(in.operands); v != nil {
		lanes, _ := strconv.Atoi(v[1])
		return lanes
	}
	return 1
}

// loadedPairBytes counts only loads of two registers, which leaves out look-ups in tables.
func loadedPairBytes(in instruction) int { return movedBytes(in, "ldp") }
