package classic

import (
	"cmp"
	"regexp"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/target"
	source "tenon/internal/text"
	"tenon/internal/tools"
)

// locatorFields start with symbol_id, so that a plain target can stand for a locator.
func locatorFields(more ...tools.Arg) []tools.Arg {
	return append(takes(brief("a target from a reply, such as db/client.go#Client.Close", path("symbol_id")), path("file_path"), text("name"), text("kind")), more...)
}

func symbolIn(file, name string) string {
	if file == "" || name == "" {
		return file + name
	}
	return target.Symbol(file, name)
}

// targetOf words a locator as a target. Its symbol_id may be one already, or Malong's language:path::name#kind.
func targetOf(locator args) (string, error) {
	id := locator.text("symbol_id")
	lines, _ := locator["line_range"].([]any)
	if parts := regexp.MustCompile(`^[\w+#]+:(.+?)::(.+)#\w+$`).FindStringSubmatch(id); parts != nil {
		id = target.Symbol(parts[1], parts[2])
	}
	written := cmp.Or(id, symbolIn(locator.text("file_path"), locator.text("name")))
	if written == "" {
		return "", invalid("a locator needs symbol_id, or file_path and name")
	}
	if len(lines) == 0 || id != "" || locator.has("name") {
		return written, nil
	}
	if len(lines) > 2 {
		return "", invalid("line_range is the first and the last line")
	}
	first, _ := lines[0].(float64)
	last, _ := lines[len(lines)-1].(float64)
	return target.Lines(written, int(first), int(last)), nil
}

// exactFile returns a file's path in the root. Tenon would take a name that is no path for a
// symbol, or for a file of that name elsewhere; a classic caller means neither.
func (c *call) exactFile(written string) (string, error) {
	w, err := c.Workspace()
	if err != nil {
		return "", err
	}
	if written == "" {
		return "", invalid("a file is required")
	}
	name, err := w.Root.Rel(written)
	if err == nil {
		_, err = w.Root.Stat(name)
	}
	return name, err
}

// writeTarget is [targetOf] for a write: every part of the locator must hold.
func (c *call) writeTarget(locator args) (string, error) {
	written, err := targetOf(locator)
	name := ""
	if err == nil && locator.has("file_path") {
		name, err = c.exactFile(locator.text("file_path"))
	}
	if err != nil || !locator.has("symbol_id") && !locator.has("kind") {
		return written, err
	}
	place, err := c.locate(written)
	if err != nil {
		return "", err
	}
	if name != "" && place.Path != name {
		return "", invalid("symbol_id names something in %s, not in %s", place.Path, name)
	}
	return written, c.checkSymbol(place, locator)
}

func (c *call) locate(written string) (*target.Place, error) {
	snapshot, err := c.Snapshot(c.ctx)
	if err != nil {
		return nil, err
	}
	return target.Locate(c.ctx, snapshot, written)
}

func (c *call) checkSymbol(place *target.Place, locator args) error {
	if place.Kind != target.Declaration && locator.has("name") {
		return invalid("symbol_id names %s, not the symbol %s", place, locator.text("name"))
	} else if place.Kind != target.Declaration {
		return nil
	}
	outline, err := place.Outline(c.ctx)
	if err != nil {
		return err
	}
	symbol, name := outline.Symbols[place.Symbol], locator.text("name")
	if locator.has("symbol_id") && name != "" && !source.HasWord([]byte(name), symbol.Name) {
		return invalid("symbol_id names %s, not %s", place, name)
	}
	families := map[string]func(facts.Kind) bool{
		"function": facts.Kind.IsCallable, "method": facts.Kind.IsCallable, "class": facts.Kind.IsType, "variable": facts.Kind.IsData,
	}
	if fits := families[locator.text("kind")]; fits != nil && !fits(symbol.Kind) {
		return failure.New(failure.NotFound, "%s is a %s, not a %s", place, symbol.Kind, locator.text("kind"))
	}
	return nil
}

// baseVersion takes the version that read_symbol gave, alone or in one of Malong's places for a hash.
func baseVersion() tools.Arg {
	return object("base_version", brief("from read_symbol", text("version")),
		hidden(object("file", text("hash"))), hidden(object("symbol", text("body_hash"), text("signature_hash"), text("symbol_id"))))
}

func versionOf(write args) (string, error) {
	base := write.object("base_version")
	version := cmp.Or(base.text("version"), base.object("file").text("hash"), base.object("symbol").text("body_hash"))
	if version == "" && base.object("symbol").has("signature_hash") {
		return "", invalid("base_version needs the version that read_symbol gave; a signature_hash cannot be checked")
	}
	return strings.TrimPrefix(version, "sha256:"), nil
}
