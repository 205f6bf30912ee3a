version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - revive
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
