package main

import (
	std "encoding/base64"
	"errors"

	segmentio "github.com/segmentio/asm/base64"

	"github.com/lanes/lanes/examples/base64"
)

func init() {
	register(row{name: "Base64 decode, in natural Go", unit: "bytes", sizes: [2]int{256, 64 << 10}, prepare: decodeBase64})
	register(row{name: "Base64 encode, in natural Go", unit: "bytes", sizes: [2]int{256, 64 << 10}, prepare: encodeBase64})
}

func decodeBase64(n int) contest {
	text := std.StdEncoding.AppendEncode(nil, randomBytes(1, n))
	ours, theirs := make([]byte, base64.DecodedLen(len(text))), make([]byte, base64.DecodedLen(len(text)))
	var ourLength, theirLength int
	var ourErr, theirErr error
	return contest{
		ours:  func() { ourLength, ourErr = base64.Decode(ours, text) },
		peers: map[string]func(){"segmentio/asm": func() { theirLength, theirErr = segmentio.StdEncoding.Decode(theirs, text) }},
		check: func() error { return errors.Join(ourErr, theirErr, same(ours[:ourLength], theirs[:theirLength])) },
	}
}

func encodeBase64(n int) contest {
	data, ours, theirs := randomBytes(1, n), make([]byte, base64.EncodedLen(n)), make([]byte, base64.EncodedLen(n))
	return contest{
		ours:  func() { base64.Encode(ours, data) },
		peers: map[string]func(){"segmentio/asm": func() { segmentio.StdEncoding.Encode(theirs, data) }},
		check: func() error { return same(ours, theirs) },
	}
}
