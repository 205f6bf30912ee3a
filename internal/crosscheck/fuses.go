//go:build arm64 || amd64.v3

package crosscheck

// Here the Go compiler fuses x*y+z in the source, and compiled code does not.
const sourceFuses = true
