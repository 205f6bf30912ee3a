package main

import "testing"

func TestBase64AtManyLengths(t *testing.T) {
	checkLengths(t, encodeBase64, 1000, 64<<10)
	checkLengths(t, decodeBase64, 1000, 64<<10)
}

func TestTableAtManyLengths(t *testing.T) {
	checkLengths(t, func(n int) contest { return timesConstant(n + 1) }, 600) // the library refuses empty shards
}

func TestUnpackAtManyLengths(t *testing.T) { checkLengths(t, unpackValues, 300, 16<<10) }
