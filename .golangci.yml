version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        core:
          files: ["**/query/**", "!$test"]
          deny:
            - { pkg: bd-explore/internal/gitrepo, desc: sources belong to indexer }
            - { pkg: bd-explore/internal/dolt, desc: sources belong to indexer }
            - { pkg: bd-explore/hooks, desc: the core knows no adapter }
    forbidigo:
      forbid:
        - pattern: ^os\.(Open|ReadFile|Rename)$
          msg: use internal/disk, which on Windows keeps out of other processes' way
    gocritic:
      disabled-checks:
        - ifElseChain
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: var-naming
        - name: error-strings
        - name: receiver-naming
        - name: redefines-builtin-id
  exclusions:
    presets:
      # Printing, and closing what was only read.
      - std-error-handling
    rules:
      - path: _test\.go
        linters: [unparam]
      - path: _test\.go|internal/disk/
        linters: [forbidigo]
      - path: _test\.go
        text: stringsbuilder
      # A command's Run has the signature of every other.
      - text: "Cmd\\)\\.Run - result 0"
        linters: [unparam]

formatters:
  enable:
    - gofmt
