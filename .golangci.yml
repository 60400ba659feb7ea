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
            - (*rollbot/rounds.Table).Announce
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
        testkit:
          files: ["!**/internal/testkit/**", "!$test"]
          deny: [{pkg: rollbot/internal/testkit, desc: the product needs no test helper}]
        foundations:
          files: ["**/dice/*.go", "**/internal/sidefile/*.go", "**/internal/clock/*.go", "**/internal/speech/*.go", "**/internal/phrasing/*.go", "**/internal/budget/*.go", "**/internal/cache/*.go", "**/internal/lists/*.go", "**/internal/scripts/*.go", "**/internal/textfile/*.go", "!$test"]
          deny: [{pkg: rollbot/, desc: "the lowest row imports nothing of ours"}]
        storage:
          files: ["**/storage/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/internal/sidefile$]
          deny: [{pkg: rollbot/, desc: "storage knows only files"}]
        chat:
          files: ["**/chat/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/internal/speech$, rollbot/internal/textfile$]
          deny: [{pkg: rollbot/, desc: "chat knows only text"}]
        parser:
          files: ["**/parser/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/formula$, rollbot/internal/lists$, rollbot/dice$]
          deny: [{pkg: rollbot/, desc: "parser knows only dice"}]
        formula:
          files: ["**/internal/formula/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/dice$]
          deny: [{pkg: rollbot/, desc: "formulas know only dice"}]
        notes:
          files: ["**/internal/notes/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/storage$, rollbot/internal/cache$]
          deny: [{pkg: rollbot/, desc: "notes know only storage"}]
        contract:
          files: ["**/internal/contract/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/internal/speech$, rollbot/parser$, rollbot/rounds$]
          deny: [{pkg: rollbot/, desc: "the contract names no game"}]
        reading:
          files: ["**/internal/reading/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/internal/phrasing$, rollbot/internal/speech$]
          deny: [{pkg: rollbot/, desc: "reading runs nothing, and names no game"}]
        sheetfile:
          files: ["**/internal/sheetfile/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/parser$, rollbot/internal/document$, rollbot/internal/textfile$]
          deny: [{pkg: rollbot/, desc: "files of sheets know no game"}]
        packs:
          files: ["**/powers/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/internal/sheetfile$]
          deny: [{pkg: rollbot/, desc: "powers know no game"}]
        transport:
          files: ["**/internal/transport/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/chat$, rollbot/rounds$, rollbot/internal/speech$]
          deny: [{pkg: rollbot/, desc: "the contract names no network"}]
        transports:
          files: ["**/chat/*/*.go", "**/chat/internal/*/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/chat$, rollbot/chat/internal/, rollbot/internal/cache$, rollbot/internal/speech$, rollbot/internal/transport$, rollbot/parser$, rollbot/rounds$]
          deny: [{pkg: rollbot/, desc: "a transport knows only chat"}]
        games:
          files: ["**/rounds/*.go", "**/rounds/**/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/formula$, rollbot/internal/document$, rollbot/internal/lists$, rollbot/dice$, rollbot/parser$, rollbot/powers$, rollbot/rounds$, rollbot/internal/contract$, rollbot/rounds/internal/, rollbot/internal/budget$, rollbot/internal/phrasing$, rollbot/internal/speech$, rollbot/internal/clock$, rollbot/internal/cache$]
          deny:
            - {pkg: rollbot/, desc: "a game knows no storage, no chat and no other game"}
            - {pkg: os, desc: games are pure}
            - {pkg: net, desc: games are pure}
        records:
          files: ["**/internal/journal/*.go", "**/internal/people/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/chat$, rollbot/dice$, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/storage$, rollbot/internal/notes$, rollbot/internal/speech$, rollbot/internal/clock$, rollbot/internal/transport$]
          deny: [{pkg: rollbot/, desc: "the journal and people know no command"}]
        services:
          files: ["**/internal/delivery/*.go", "**/internal/jobs/*.go", "**/internal/recap/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/chat$, rollbot/dice$, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/storage$, rollbot/internal/journal$, rollbot/internal/notes$, rollbot/internal/people$, rollbot/internal/speech$, rollbot/internal/transport$, rollbot/internal/scripts$]
          deny: [{pkg: rollbot/, desc: "these know no table and no game"}]
        table:
          files: ["**/internal/table/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/chat$, rollbot/dice$, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/storage$, rollbot/internal/budget$, rollbot/internal/cache$, rollbot/internal/delivery$, rollbot/internal/jobs$, rollbot/internal/journal$, rollbot/internal/notes$, rollbot/internal/people$, rollbot/internal/speech$, rollbot/internal/transport$]
          deny: [{pkg: rollbot/, desc: "a table knows no command and no game"}]
        commands:
          files: ["**/internal/commands/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/textfile$, rollbot/internal/lists$, rollbot/chat$, rollbot/dice$, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/storage$, rollbot/powers$, rollbot/internal/budget$, rollbot/internal/delivery$, rollbot/internal/journal$, rollbot/internal/notes$, rollbot/internal/people$, rollbot/internal/phrasing$, rollbot/internal/reading$, rollbot/internal/recap$, rollbot/internal/sheetfile$, rollbot/internal/speech$, rollbot/internal/table$, rollbot/internal/transport$]
          deny: [{pkg: rollbot/, desc: "commands know no referee and no game"}]
        referee:
          files: ["**/internal/referee/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/chat$, rollbot/dice$, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/storage$, rollbot/internal/budget$, rollbot/internal/commands$, rollbot/internal/delivery$, rollbot/internal/jobs$, rollbot/internal/journal$, rollbot/internal/live$, rollbot/internal/notes$, rollbot/internal/people$, rollbot/internal/phrasing$, rollbot/internal/recap$, rollbot/internal/sheetfile$, rollbot/internal/speech$, rollbot/internal/table$, rollbot/internal/clock$, rollbot/internal/transport$, rollbot/internal/questions$]
          deny: [{pkg: rollbot/, desc: "the referee names no game and no network"}]
        questions:
          files: ["**/internal/questions/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/rounds$, rollbot/storage$, rollbot/internal/commands$, rollbot/internal/contract$, rollbot/internal/speech$, rollbot/internal/table$, rollbot/internal/transport$]
          deny: [{pkg: rollbot/, desc: "questions know no page, no network and no game"}]
        live:
          files: ["**/internal/live/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/chat$, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/storage$, rollbot/internal/budget$, rollbot/internal/commands$, rollbot/internal/journal$, rollbot/internal/people$, rollbot/internal/recap$, rollbot/internal/sheetfile$, rollbot/internal/speech$, rollbot/internal/table$, rollbot/internal/transport$, rollbot/internal/questions$]
          deny: [{pkg: rollbot/, desc: "what a page shows is gathered with no referee and no game"}]
        web:
          files: ["**/internal/web/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/storage$, rollbot/internal/commands$, rollbot/internal/delivery$, rollbot/internal/journal$, rollbot/internal/live$, rollbot/internal/people$, rollbot/internal/recap$, rollbot/internal/referee$, rollbot/internal/sheetfile$, rollbot/internal/speech$, rollbot/internal/table$, rollbot/internal/transport$, rollbot/internal/scripts$]
          deny: [{pkg: rollbot/, desc: "the pages name no game and no network"}]
        upkeep:
          files: ["**/internal/upkeep/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/chat$, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/storage$, rollbot/internal/journal$, rollbot/internal/notes$, rollbot/internal/people$, rollbot/internal/table$, rollbot/internal/speech$]
          deny: [{pkg: rollbot/, desc: "upkeep knows what is stored, and no game"}]
        readers:
          files: ["**/internal/control/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/chat$, rollbot/dice$, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/storage$, rollbot/internal/journal$, rollbot/internal/recap$, rollbot/internal/speech$, rollbot/internal/sidefile$]
          deny: [{pkg: rollbot/, desc: "a reader names no game and no network"}]
        config:
          files: ["**/internal/config/*.go", "!$test"]
          list-mode: lax
          allow: [rollbot/internal/lists$, rollbot/chat, rollbot/parser$, rollbot/rounds$, rollbot/internal/contract$, rollbot/internal/document$, rollbot/internal/transport$]
          deny: [{pkg: rollbot/, desc: "config names no game and runs nothing"}]
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
