// Package frozen tests that files from an earlier release of the generator keep working.
//
// They lie in testdata/format1, where ./... does not reach them, and are never generated again.
// If a test here fails, mend asm/abi, esimd/abi or gen/stale. A later format gets a folder of its own.
package frozen
