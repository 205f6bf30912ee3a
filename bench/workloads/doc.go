// Package workloads holds programs of the kinds that ISPC was made for: long bodies in which the lanes take different branches
// and make different numbers of iterations. They are natural Go, and are not tuned for the compiler.
//
// Their twins take a megabyte, so ../peers/run.sh generates them, from the directives in ../peers/twins.
//
// It is no part of the API, and may change in any release.
package workloads
