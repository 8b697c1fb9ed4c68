# Go alone builds and tests Tenon. Only `make wasm` needs more: zig and npm.

.PHONY: build test wasm bench

build:
	CGO_ENABLED=0 go build -trimpath -o tenon ./cmd/tenon

test:
	go test ./...

# Rebuilds vendor-wasm/ from wasm/ and the packages pinned in grammars/.
wasm:
	go run ./internal/dev/buildwasm

# Parse speed. docs/sandbox.md has the variables that choose real code to read.
bench:
	go test ./internal/sandbox -run '^$$' -bench . -timeout 30m
