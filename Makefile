# Go alone builds, tests and releases Tenon. `make wasm` needs zig and npm, `make bench` npm and cc, and `make interop` Node.js 22.19.

.PHONY: build test dist interop wasm bench soak fuzz accuracy

build:
	CGO_ENABLED=0 go build -trimpath -o tenon ./cmd/tenon

test:
	go test ./...

# A release in dist/, for all platforms or those in PLATFORMS; see docs/installing.md.
VERSION = 0.0.0-dev
dist:
	go run ./internal/dev/dist -version "$(VERSION)" $(PLATFORMS)

# Has the MCP project's own clients call every tool, and runs its conformance suite.
clients = $(CURDIR)/build/interop
interop: build
	npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix "$(clients)" \
		$(addprefix @modelcontextprotocol/,sdk@1.32.3 client@2.6.0 inspector@2.12.0 conformance@0.1.16)
	TENON="$(CURDIR)/tenon" NODE_PATH="$(clients)/node_modules" PATH="$(clients)/node_modules/.bin:$$PATH" \
		node --test internal/dev/interop/clients.test.cjs

# Rebuilds vendor-wasm/ from wasm/ and the packages pinned in grammars/.
wasm:
	go run ./internal/dev/buildwasm

# Tenon beside CodeGraph, ctags, grep and native tree-sitter; see docs/performance.md.
peers = $(CURDIR)/build/peers
TENON_CORPORA ?= $(shell go env GOROOT)/src/net
bench: build
	npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix "$(peers)" @colbymchenry/codegraph@1.6.1
	PATH="$(peers)/node_modules/.bin:$$PATH" go run ./internal/dev/bench
	go run ./internal/dev/jobs -tenon ./tenon
	go run ./internal/dev/buildwasm -unpack
	TENON_NATIVE=1 TENON_CORPORA="$(TENON_CORPORA)" go test ./internal/sandbox -run '^$$' -timeout 30m \
		-bench '^BenchmarkParse$$/^(c|cpp|go|java|python|rust|typescript)$$' -benchtime 5x

# The long trials of docs/limits.md.
soak: build
	go run ./internal/dev/soak scale
	go run ./internal/dev/soak servers

fuzz:
	.ci/fuzz

# Scores the references in PROJECT against its language's analyser; see docs/accuracy.md.
oracles := ./internal/dev/accuracy/oracle
oracle-go = go run $(oracles)/golang "$(PROJECT)"
oracle-go-declarations = go run $(oracles)/golang -declarations "$(PROJECT)"
oracle-java = java $(oracles)/java/Oracle.java "$(PROJECT)"
oracle-typescript = node $(oracles)/typescript/oracle.cjs $(ARGS) "$(PROJECT)"
oracle-javascript = node $(oracles)/typescript/oracle.cjs --js $(ARGS) "$(PROJECT)"
oracle-python = $(PYTHON) -B $(oracles)/python/references.py "$(PROJECT)"
oracle-python-declarations = $(PYTHON) -B $(oracles)/python/declarations.py "$(PROJECT)"
oracle-rust = go run $(oracles)/rust "$(PROJECT)" --lib $(ARGS)
oracle-c = $(PYTHON) -B $(oracles)/clang/oracle.py $(ARGS) "$(PROJECT)" -- $(FLAGS)
oracle-cpp = $(oracle-c)
PYTHON ?= python3

accuracy:
	$(if $(and $(oracle-$(ORACLE)),$(PROJECT)),,$(error give ORACLE and PROJECT; docs/accuracy.md lists the oracles))
	mkdir -p build
	$(oracle-$(ORACLE)) >build/truth.jsonl
	go run ./internal/dev/accuracy $(if $(filter %-declarations,$(ORACLE)),-declarations) $(SCORE) "$(PROJECT)" build/truth.jsonl
