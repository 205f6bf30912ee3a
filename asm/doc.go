// Package asm has ready-made operations on whole slices, and chooses the instruction set that they and
// all other compiled kernels run on.
package asm

//go:generate go tool lanes gen
