// Package copy has the name of a built-in function.
package copy

const One = 1
