// Lanes compiles marked Go functions to vector assembly.
package main

func main() {}
