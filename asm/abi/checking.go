//go:build lanescheck

package abi

// Checking reports whether the build has the tag lanescheck.
const Checking = true
