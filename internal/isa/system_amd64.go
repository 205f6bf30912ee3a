//go:build !darwin && !purego && !race

package isa

func savedState() uint32 { return xgetbv() }
