// Package frozen tests that files from an earlier release of the generator keep working.
//
// They lie in testdata/format1, where ./... does not reach them, and are never generated again.
// If a test here fails, mend asm/abi, esimd/abi or gen/stale. What a later release adds
// to those gets a folder of its own, such as testdata/assertions, which is frozen with that release.
package frozen
