package overview

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lazy"
	"tenon/internal/text"
)

// LanguageShare is how much of the code is in one language.
type LanguageShare struct {
	Name  string `json:"name"`
	Files int    `json:"files"`
	Tests int    `json:"test_files"`
	Bytes int64  `json:"bytes"`
}

// Languages returns those of the code under a path, the most used first.
func Languages(s *index.Snapshot, under string) []LanguageShare {
	shares := map[string]LanguageShare{}
	for _, f := range s.Under(under) {
		if share := shares[f.Language]; f.IsCode() {
			share.Name, share.Files, share.Bytes = f.Language, share.Files+1, share.Bytes+f.Size
			if f.Role == index.Test {
				share.Tests++
			}
			shares[f.Language] = share
		}
	}
	return slices.SortedFunc(maps.Values(shares), func(x, y LanguageShare) int {
		return cmp.Or(cmp.Compare(y.Bytes, x.Bytes), cmp.Compare(x.Name, y.Name))
	})
}

// Entry is where a program starts.
type Entry struct {
	graph.Node
	Reason string
}

var mainGuard = lazy.Regexp(`(?m)^if +__name__ *== *["']__main__["']`)

// Entries returns those in the source under a path, with examples and the like last.
func Entries(s *index.Snapshot, under string) (entries []Entry, err error) {
	declared := declaredEntries(s)
	for _, f := range sourcesUnder(s, under) {
		entry := Entry{graph.Node{File: f, Symbol: mainOf(f)}, "main function"}
		if entry.IsFile() {
			if entry.Reason, err = index.FileMemo(f, scriptKey{}, func() (string, error) { return scriptReason(s, f) }); err != nil {
				return nil, err
			}
		}
		if entry.Reason = cmp.Or(declared[f.Path], entry.Reason); entry.Reason != "" {
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, func(x, y Entry) int {
		return cmp.Compare(placeAppeal(y.File.Path, false), placeAppeal(x.File.Path, false))
	})
	return entries, nil
}

func mainOf(f *index.File) int {
	roster := f.Roster()
	for i := range roster.Len() {
		if flags := roster.Flags(i); roster.Name(i) == "main" && !flags.Has(facts.Forward|facts.Local) &&
			(roster.Kind(i) == facts.Function && roster.Owner(i) == "" || roster.Kind(i) == facts.Method && flags.Has(facts.Static)) {
			return i
		}
	}
	return facts.NoSymbol
}

type scriptKey struct{}

func scriptReason(s *index.Snapshot, f *index.File) (string, error) {
	raw, err := s.Bytes(f, nil)
	switch content := text.Decode(raw).Text; {
	case path.Base(f.Path) == "__main__.py", bytes.Contains(content, []byte("__main__")) && mainGuard().Match(content):
		return "runs as __main__", err
	case bytes.HasPrefix(content, []byte("#!/")):
		return "script", err
	}
	return "", err
}

// declaredEntries returns the files that a package.json starts from, with the key that says so.
func declaredEntries(s *index.Snapshot) map[string]string {
	declared := map[string]string{}
	for _, f := range s.Files() {
		if path.Base(f.Path) != "package.json" {
			continue
		}
		var manifest struct{ Main, Bin any }
		if content, err := s.Bytes(f, nil); err != nil || json.Unmarshal(text.Decode(content).Text, &manifest) != nil {
			continue // the project view reports a broken manifest
		}
		declare := func(value any, key string) {
			if file, ok := value.(string); ok {
				declared[path.Join(path.Dir(f.Path), file)] = key + " of package.json"
			}
		}
		declare(manifest.Main, "main")
		declare(manifest.Bin, "bin")
		commands, _ := manifest.Bin.(map[string]any)
		for _, file := range commands {
			declare(file, "bin")
		}
	}
	return declared
}

// HotSpot is a function where a change is both hard and far-reaching.
type HotSpot struct {
	graph.Node
	// Users counts the symbols outside tests that certainly use it.
	Users, Cyclomatic int
}

// HotSpots returns the functions under a path that have several users, by users times complexity.
func (r *Ranking) HotSpots(under string) (spots []HotSpot, err error) {
	users := make([]int, len(r.nodes))
	for _, t := range r.ties {
		if t.certain && r.nodes[t.from].role != index.Test {
			users[t.to]++
		}
	}
	for _, f := range sourcesUnder(r.snapshot, under) {
		outline, err := r.snapshot.OutlineOnce(f)
		if err != nil {
			return nil, err
		}
		for i, s := range outline.Symbols {
			if n := users[r.id(r.position[f], i)]; n > 1 && s.Kind.IsCallable() && s.Metrics.Cyclomatic > 0 {
				spots = append(spots, HotSpot{graph.Node{File: f, Symbol: i}, n, int(s.Metrics.Cyclomatic)})
			}
		}
	}
	slices.SortStableFunc(spots, func(x, y HotSpot) int { return cmp.Compare(y.Users*y.Cyclomatic, x.Users*x.Cyclomatic) })
	return spots, nil
}
