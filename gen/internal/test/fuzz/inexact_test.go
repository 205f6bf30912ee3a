package fuzz

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyStoresInInnerLoopsRelaxPanics(t *testing.T) {
	for body, want := range map[string]bool{
		"for j := range 3 { a1[i] += a2[a3[i]] }":             true,
		"for j := range 3 { a1[i].f0 = 1 }; _ = 1 / a2[i]":    true,
		"for j := range 3 { a1[i] = 1; panic(1) }":            true,
		"for j := range 3 { a1[i] = helper1(j) }":             true,
		"for j := range 3 { a1[2*i+1] += a2[n-1-i] >> 3 }":    false,
		"for j := range 3 { a1[i] += v1[j&3] / (a2[i] | 1) }": false,
		"_ = a2[a3[i]]; for j := range 3 { a1[i] = 1 }":       false,
		"for j := range 3 { v1 += a2[j] }; a1[a3[i]] = v1":    false,
		"for j := range a2[i] { a1[i] += a3[j*n] }":           false,
		"for j := a2[i]; j < 9; j++ { a1[i] += a3[j] }":       true,
		"for j := range 3 { j = a2[i]; a1[i] += a3[j] }":      true,
		"a1[i] = 1; a2[a3[i]] = 1":                            false,
	} {
		loop := "for i := range n {\n" + body + "\n}\n}\nfunc helper1(x int) int { return 1 / x }"
		assert.Equal(t, want, storesBeforeChecking("package p\nfunc f() {\n"+mark+loop), body)
		assert.False(t, storesBeforeChecking("package p\nfunc f() {\n"+loop), "unmarked: %s", body)
	}
}
