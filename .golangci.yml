version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    misspell:
      mode: restricted
  exclusions:
    presets:
      - std-error-handling
    rules:
      # It takes func(x) { return x.Mul(x) } for the method value x.Mul.
      - path: _generate/
        text: unlambda
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
