// Package wait has the name of a variable that twins declare.
package wait

const Two = 2
