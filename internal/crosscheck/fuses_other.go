//go:build !arm64 && !amd64.v3

package crosscheck

const sourceFuses = false
