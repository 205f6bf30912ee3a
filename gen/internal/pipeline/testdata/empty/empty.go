// Package empty is where tests lay functions that they generate.
package empty
