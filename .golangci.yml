version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # A bufio.Writer keeps its first error for Flush.
        - fmt.Fprintf(*bufio.Writer)
    gocognit:
      min-complexity: 30
    govet:
      settings:
        printf:
          funcs:
            - (*rollbot/rounds.Table).Sayf
            - (*rollbot/rounds.Table).Narrate
    thelper:
      test: {name: false}
      tb: {name: false}
    # The layers of docs/architecture.md. Tests may reach upward.
    depguard:
      rules:
        girc:
          files: ["!**/chat/irc/*.go"]
          deny: [{pkg: github.com/lrstanley/girc, desc: only chat/irc speaks IRC}]
        bbolt:
          files: ["!**/storage/*.go", "!**/loadtest/speed/bare.go"]
          deny: [{pkg: go.etcd.io/bbolt, desc: only storage knows the file}]
        kong:
          files: ["!**/cmd/rollbot/*.go"]
          deny: [{pkg: github.com/alecthomas/kong, desc: only cmd has flags}]
        foundations:
          files: ["**/dice/*.go", "**/storage/*.go", "**/chat/*.go", "!$test"]
          deny: [{pkg: rollbot/, desc: the lowest row imports nothing of ours}]
        parser:
          files: ["**/parser/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/dice$]
          deny: [{pkg: rollbot/, desc: parser knows only dice}]
        packs:
          files: ["**/powers/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/parser$, rollbot/internal/document$]
          deny: [{pkg: rollbot/, desc: a pack knows no game}]
        transports:
          files: ["**/chat/*/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/chat$]
          deny: [{pkg: rollbot/, desc: a transport knows only chat}]
        games:
          files: ["**/rounds/*.go", "**/rounds/**/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/dice$, rollbot/parser$, rollbot/rounds$, rollbot/rounds/internal/, rollbot/internal/budget$]
          deny:
            - {pkg: rollbot/, desc: "a game knows no storage, no chat and no other game"}
            - {pkg: os, desc: games are pure}
            - {pkg: net, desc: games are pure}
        readers:
          files: ["**/internal/referee/*.go", "**/internal/recap/*.go", "**/internal/board/*.go", "**/internal/control/*.go", "**/internal/journal/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/chat$, rollbot/dice$, rollbot/parser$, rollbot/rounds$, rollbot/powers$, rollbot/storage$, rollbot/internal/journal$, rollbot/internal/recap$, rollbot/internal/budget$, rollbot/internal/people$]
          deny: [{pkg: rollbot/, desc: the referee and the readers name no game and no network}]
        config:
          files: ["**/internal/config/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/chat, rollbot/parser$, rollbot/rounds$, rollbot/internal/document$]
          deny: [{pkg: rollbot/, desc: config names no game and runs nothing}]
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
