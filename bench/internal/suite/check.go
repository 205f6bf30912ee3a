package suite

import (
	"fmt"
	"math"
	"slices"
)

// A checker runs the reference once and returns a function that tests another
// implementation against it. Every run starts from the same output contents.
type checker func(reference func()) func(run func()) error

func checkWith[T any](out []T, compare func(got, want []T) error) checker {
	return func(reference func()) func(func()) error {
		initial := slices.Clone(out)
		reference()
		want := slices.Clone(out)
		return func(run func()) error {
			copy(out, initial)
			run()
			return compare(out, want)
		}
	}
}

func equal[T comparable](got, want []T) error {
	for i := range want {
		if got[i] != want[i] {
			return fmt.Errorf("element %d is %v, want %v", i, got[i], want[i])
		}
	}
	return nil
}

func exact[T comparable](out []T) checker { return checkWith(out, equal) }

// within requires |got-want| <= absolute + relative*|want| of every element.
func within(out []float32, absolute, relative float64) checker {
	return checkWith(out, func(got, want []float32) error {
		for i := range want {
			g, w := float64(got[i]), float64(want[i])
			if !(math.Abs(g-w) <= absolute+relative*math.Abs(w)) {
				return fmt.Errorf("element %d is %v, want %v", i, got[i], want[i])
			}
		}
		return nil
	})
}

// mostlyWithin lets the given fraction of the elements differ by more than absolute.
func mostlyWithin[T int32 | float32](out []T, absolute, fraction float64) checker {
	return checkWith(out, func(got, want []T) error {
		differ := 0
		for i := range want {
			if !(math.Abs(float64(got[i])-float64(want[i])) <= absolute) {
				differ++
			}
		}
		if float64(differ) > fraction*float64(len(want)) {
			return fmt.Errorf("%d of %d elements differ", differ, len(want))
		}
		return nil
	})
}

// exactPrefix compares a count, held in the last element, and that many
// leading elements.
func exactPrefix(out []int32) checker {
	return checkWith(out, func(got, want []int32) error {
		last := len(want) - 1
		if got[last] != want[last] {
			return fmt.Errorf("count is %d, want %d", got[last], want[last])
		}
		return equal(got, want[:want[last]])
	})
}
