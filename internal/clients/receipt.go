package clients

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"tenon/internal/text"
)

// Receipts is a cache folder that remembers what installing added around an entry: an
// object for the servers, a line end, the file itself. Without it, those stay behind.
type Receipts string

// receipt turns what removing an entry leaves into what was there before. The zero value changes nothing.
type receipt struct {
	// Left is the version of the bytes that it applies to.
	Left string `json:"left"`
	// Between replaces all of them but the first Head and the last Tail.
	Head    int    `json:"head"`
	Tail    int    `json:"tail"`
	Between []byte `json:"between"`
	// Created says that there was no file, and Folders how many of those above it were missing.
	Created bool `json:"created"`
	Folders int  `json:"folders"`
}

func receiptFor(original file, left []byte) receipt {
	r, was := receipt{Left: text.Version(left), Created: !original.exists}, original.content
	shorter := min(len(was), len(left))
	for r.Head < shorter && was[r.Head] == left[r.Head] {
		r.Head++
	}
	for r.Head+r.Tail < shorter && was[len(was)-1-r.Tail] == left[len(left)-1-r.Tail] {
		r.Tail++
	}
	r.Between = was[r.Head : len(was)-r.Tail]
	for dir := filepath.Dir(original.real); !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		r.Folders++
	}
	return r
}

func (r receipt) restore(left []byte) []byte {
	if r.Left == "" {
		return left
	}
	return slices.Concat(left[:r.Head], r.Between, left[len(left)-r.Tail:])
}

func (dir Receipts) name(real string) string {
	return filepath.Join(string(dir), text.Version([]byte(real)))
}

// find returns a file's receipt, unless more than its entry has changed since.
func (dir Receipts) find(real string, left []byte) (r receipt) {
	stored, _ := os.ReadFile(dir.name(real)) // what is missing does not decode
	if json.Unmarshal(stored, &r) != nil || r.Left != text.Version(left) || min(r.Head, r.Tail) < 0 || r.Head > len(left)-r.Tail {
		return receipt{}
	}
	return r
}

func (dir Receipts) keep(real string, r receipt) {
	if stored, err := json.Marshal(r); err == nil && os.MkdirAll(string(dir), 0o700) == nil {
		_ = os.WriteFile(dir.name(real), stored, 0o600) // uninstalling works without it
	}
}

func (dir Receipts) drop(real string) {
	_ = os.Remove(dir.name(real)) // the next install replaces it anyway
}
