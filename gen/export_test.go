package gen

// KeepingScalarCode writes assembly also where it gains nothing.
var KeepingScalarCode = Options{scalarToo: true}
