package tools

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"tenon/internal/index"
	"tenon/internal/lazy"
	"tenon/internal/search"
	"tenon/internal/target"
)

var findTool = define(Tool{
	Name: "find", Profile: ProfileRead, Effect: Reads,
	Summary: "Find where something is. symbol: declarations by name, part of one, Type.member, or words of their names and docs. text: lines, like grep, by enclosing symbol. file: by glob or name; no query lists a folder. pattern: code with $X, $$$XS holes. test: the tests of a target.",
	Help: "Source comes before tests, generated and vendored code.\n\n" +
		"- `symbol`: exact names first, then other letter cases, prefixes and substrings. `Client.Close`, `Client::Close` and `rpc.Client.Close` " +
		"name an owner, package or folder; `*` is a wildcard. Accents may be composed or not. Several words, or a name that nothing has, are ranked by BM25 over split names and docs. " +
		"A miss gives `near` names, and names the unparsed files that mention the query.\n" +
		"- `text`: one match for each line, in every indexed text file whatever its language or size. A query with a line break matches across lines, LF or CRLF. Plain text matches accents composed or not. " +
		"Secrets are masked before the search.\n" +
		"- `file`: a glob matches at any depth unless it starts with `/`; anything else matches part of the path in any case.\n" +
		"- `pattern`: code by its shape, as [Refactoring](refactoring.md#patterns) describes.\n" +
		"- `test`: the tests that use a symbol, file or folder, directly or not, and those named after it; the nearest first.",
	Args: []Arg{
		{Name: "query", Positional: true, Help: "What to find. Leave it out to list a folder, or all symbols of a path or label"},
		{Name: "kind", Enum: []string{"symbol", "text", "file", "pattern", "test"}, Default: "symbol", Help: "What to search"},
		{Name: "path", Path: true, Brief: "folder, file or glob", Help: "Only this folder, file or glob"},
		{Name: "regex", Type: Bool, Help: "The query is a regular expression (RE2). For symbols it sees the name, or the qualified name if it holds `\\.`"},
		{Name: "label", Brief: "function, method, type, class…", Help: "Symbol kinds to keep, separated by commas; `type` is every kind of type"},
		{Name: "ignore_case", Type: Bool, Help: "Match text and regular expressions in any letter case"},
		{Name: "context", Type: Int, Brief: "lines around text", Help: fmt.Sprintf("Lines to show before and after each text match, up to %d", maxContext)},
		{Name: "language", Unlisted: true, Help: "Only files in this language"},
		{Name: "exclude", Type: Strings, Unlisted: true, Help: "Folders, files and globs to leave out"},
		{Name: "count", Type: Bool, Unlisted: true, Help: "For text: only the files, each with its number of matching lines"},
		{Name: "skipped", Type: Bool, Unlisted: true, Help: "For files: also the matching paths that are not indexed, with the reason"},
	},
	Examples: []string{"find Client.Close", `find "parse cookie header" --path net/http`, "find TODO --kind text --path '*.go'", "find '*_test.go' --kind file"},
}, runFind)

type findArgs struct {
	Query      string   `json:"query"`
	Kind       string   `json:"kind"`
	Path       string   `json:"path"`
	Regex      bool     `json:"regex"`
	Label      string   `json:"label"`
	IgnoreCase bool     `json:"ignore_case"`
	Context    int      `json:"context"`
	Language   string   `json:"language"`
	Exclude    []string `json:"exclude"`
	Count      bool     `json:"count"`
	Skipped    bool     `json:"skipped"`
}

const (
	maxContext = 20
	// symbolsPerPage keeps weak matches from filling a reply whose first lines are the answer.
	symbolsPerPage = 20
)

// finding is one call of find.
type finding struct {
	*Call
	findArgs
	snapshot *index.Snapshot
	scope    search.Scope
}

// check refuses what is missing, and what the kind would ignore.
func (a findArgs) check() error {
	switch {
	case a.Label != "" && a.Kind != "symbol":
		return invalid("label belongs to kind symbol")
	case a.Count && a.Kind != "text":
		return invalid("count belongs to kind text")
	case a.Context < 0 || a.Context > maxContext:
		return invalid("context must be from 0 to %d", maxContext)
	case a.Kind == "symbol" && strings.TrimSpace(a.Query+a.Label+a.Path+a.Language) == "":
		return invalid("find needs a query, or a path or label whose symbols to list")
	}
	return nil
}

func runFind(ctx context.Context, c *Call, args findArgs) (*Reply, error) {
	if err := args.check(); err != nil {
		return nil, err
	}
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	f := &finding{c, args, snapshot, search.Scope{Exclude: args.Exclude, Language: strings.ToLower(args.Language)}}
	if args.Path != "" {
		if t, err := target.Parse(snapshot.Root(), args.Path); err == nil && t.Exists && t.Form != target.PathForm && t.Form != target.NameForm {
			return nil, invalid("path takes a folder, file or glob, such as %s, and no place inside one", t.Path)
		}
		if f.scope.Path, err = snapshot.Root().Rel(args.Path); err != nil {
			return nil, err
		}
		// A link is searched where it leads. Where it may not, the search says why.
		if real, err := snapshot.Root().Resolve(f.scope.Path); err == nil {
			f.scope.Path = real
		}
	}
	if args.Regex && args.IgnoreCase && args.Query != "" {
		f.Query = "(?i)" + args.Query
	}
	switch args.Kind {
	case "text":
		return f.text(ctx)
	case "file":
		return f.files()
	case "pattern":
		return f.pattern(ctx)
	case "test":
		return f.tests(ctx)
	}
	return f.symbols(ctx)
}

// explainMiss names what, other than the files' content, may be why nothing matched.
func (f *finding) explainMiss() {
	if f.scope.ExcludesAll(f.snapshot) {
		f.Limit("no file was searched: none fits the path, language and exclude given")
	}
	if f.Regex && asciiClass().MatchString(f.Query) && utf8.RuneCountInString(f.Query) < len(f.Query) {
		f.Limit(`\b and \w know only ASCII letters; \pL is any letter`)
	}
}

var asciiClass = lazy.Regexp(`\\[bBwW]`)

// again returns the arguments that decide where this call looked, with some more.
func (f *finding) again(more map[string]any) map[string]any {
	if f.Path != "" {
		more["path"] = f.Path
	}
	return more
}

type foundSymbol struct {
	Target    string `json:"target"`
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Signature string `json:"signature,omitempty"`
	Doc       string `json:"doc,omitempty"`
	Match     string `json:"match"`
	Role      string `json:"role,omitempty"`
}

// listOrNear replies with a list of count items, and with the names that the caller may have meant.
func listOrNear(list Section, count int, noun string, near []string) *Reply {
	hint := ""
	if len(near) > 0 {
		hint = "near: " + strings.Join(near, ", ")
	}
	return &Reply{
		Data: struct {
			Near []string `json:"near,omitempty"`
		}{near},
		Text: func(w *Writer) {
			if count > 0 && hint != "" {
				w.Line("%s", hint)
			}
		},
		Sections: []Section{list.OrElse(strings.TrimSuffix("no "+noun+" matches; "+hint, "; "))},
	}
}

func (f *finding) symbols(ctx context.Context) (*Reply, error) {
	labels := strings.FieldsFunc(f.Label, func(c rune) bool { return c == ',' || c == '|' || c == ' ' })
	results, err := search.Symbols(ctx, f.snapshot, search.SymbolQuery{Query: f.Query, Regex: f.Regex, Labels: labels, Scope: f.scope, WithData: true})
	if err != nil {
		return nil, err
	}
	list := LazyList("symbols", results.Len(), func(i int) (foundSymbol, error) { return f.describeSymbol(results.At(i)) }, writeFoundSymbol)
	if f.Query != "" && (results.Len() <= symbolsPerPage || results.At(symbolsPerPage).Match != search.Exact && results.At(0).Match != search.ByPattern) {
		list = list.AtMost(symbolsPerPage)
	}
	reply := listOrNear(list, results.Len(), "symbol", results.Near)
	if results.Len() == 0 {
		f.explainMiss()
	}
	if results.Name != "" && results.Len() > 0 && results.At(0).Match == search.ByWords {
		f.Limit("no symbol's name holds %s; these share its words", results.Name)
	}
	if len(results.Unparsed) > 0 {
		f.Limit("not every file that may declare it was parsed in full: %s", describeGaps(results.Unparsed))
	}
	if len(results.Skipped) > 0 {
		first := results.Skipped[0]
		f.Limit("not searched: %s that may hold code, such as %s (%s)", Count(len(results.Skipped), "path"), first.Path, first.Detail)
	}
	exact := results.Len() > 0 && results.At(0).Match == search.Exact
	if results.Name != "" && !exact && (results.Len()+len(results.Near) == 0 || len(results.Unparsed) > 0) {
		reply.Then("find", f.again(map[string]any{"query": results.Name, "kind": "text"}))
	}
	return reply, nil
}

func describeGaps(files []*index.File) string {
	const shown = 3
	var parts []string
	for i, file := range files[:min(len(files), shown)] {
		if i > 0 && file.Detail == files[i-1].Detail || file.Detail == "" {
			parts = append(parts, file.Path)
		} else {
			parts = append(parts, fmt.Sprintf("%s (%s)", file.Path, file.Detail))
		}
	}
	if len(files) > shown {
		parts = append(parts, fmt.Sprintf("and %d more", len(files)-shown))
	}
	return strings.Join(parts, ", ")
}

func (f *finding) describeSymbol(hit search.SymbolHit) (foundSymbol, error) {
	outline, err := f.snapshot.Outline(hit.File)
	if err != nil {
		return foundSymbol{}, err
	}
	symbol := &outline.Symbols[hit.Symbol]
	found := foundSymbol{
		Target: target.Symbol(hit.File.Path, outline.Selector(hit.Symbol)), Name: symbol.Name, Kind: symbol.Kind.String(),
		File: hit.File.Path, Line: hit.File.Roster().Line(hit.Symbol),
		Signature: Clip(f.Mask(symbol.Signature), 160), Match: hit.Match.String(),
	}
	if hit.File.Role != index.Source {
		found.Role = hit.File.Role.String()
	}
	if hit.Match == search.ByWords {
		paragraph, _, _ := strings.Cut(f.Mask(symbol.Doc), "\n\n")
		sentence, _, _ := strings.Cut(strings.ReplaceAll(paragraph, "\n", " "), ". ")
		found.Doc = Clip(sentence, 120)
	}
	return found, nil
}

func writeFoundSymbol(w *Writer, s foundSymbol) {
	w.Line("%s", strings.TrimSpace(fmt.Sprintf("%s  %s, line %d  %s", s.Target, s.Kind, s.Line, s.Signature)))
	if s.Doc != "" {
		w.Line("  %s", s.Doc)
	}
}

type foundLine struct {
	File   string   `json:"file"`
	Line   int      `json:"line"`
	Col    int      `json:"col"`
	From   string   `json:"from,omitempty"`
	Text   string   `json:"text"`
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
	Masked bool     `json:"masked,omitempty"`

	symbol string
}

type fileLines struct {
	File  string `json:"file"`
	Lines int    `json:"lines"`
}

func (f *finding) text(ctx context.Context) (*Reply, error) {
	results, err := search.Text(ctx, f.snapshot, search.TextQuery{
		Query: f.Query, Regex: f.Regex, IgnoreCase: f.IgnoreCase, NoMask: !f.Masking(), Context: f.Context, Scope: f.scope,
	})
	if err != nil {
		return nil, err
	}
	if len(results.Unread) > 0 {
		f.Limit("%s could not be read, such as %s", Count(len(results.Unread), "file"), results.Unread[0].Path)
	}
	if len(results.Skipped) > 0 {
		f.Limit("not searched: %v", results.Skipped)
	}
	if results.Len() == 0 {
		f.explainMiss()
	}
	summary := struct {
		Lines int `json:"matching_lines"`
		Files int `json:"matching_files"`
	}{results.Len(), len(results.Files)}
	list := LazyList("matches", results.Len(), func(i int) (foundLine, error) { return describeLine(results.At(i)) }, f.writeFoundLine)
	if f.Count {
		list = LazyList("files", len(results.Files), func(i int) (fileLines, error) {
			return fileLines{results.Files[i].File.Path, results.Files[i].Lines}, nil
		}, func(w *Writer, file fileLines) { w.Line("%s  %d", file.File, file.Lines) })
	}
	reply := &Reply{Data: summary, Sections: []Section{list.OrElse("no line matches")}, Text: func(w *Writer) {
		if summary.Files > 1 {
			w.Line("%s in %s", Count(summary.Lines, "line"), Count(summary.Files, "file"))
		}
	}}
	if results.Len() == 0 && !f.Regex && (strings.ContainsAny(f.Query, `|\^`) || strings.Contains(f.Query, ".*")) {
		reply.Then("find", f.again(map[string]any{"query": f.Query, "kind": "text", "regex": true}))
	}
	return reply, nil
}

func describeLine(match search.TextMatch, err error) (foundLine, error) {
	if err != nil {
		return foundLine{}, err
	}
	found := foundLine{
		File: match.File.Path, Line: match.Line, Col: match.Col, Text: match.Text,
		Before: match.Before, After: match.After, Masked: match.Masked,
	}
	if match.Symbol != "" {
		found.From, found.symbol = target.Symbol(found.File, match.Symbol), "#"+match.Symbol
	}
	return found, nil
}

func (f *finding) writeFoundLine(w *Writer, found foundLine) {
	w.Group(found.File, found.symbol)
	if f.Context == 0 {
		w.Line("%d: %s", found.Line, strings.TrimSpace(found.Text))
		return
	}
	for i, line := range found.Before {
		w.Line("%d-%s", found.Line-len(found.Before)+i, line)
	}
	w.Line("%d:%s", found.Line, found.Text)
	for i, line := range found.After {
		w.Line("%d-%s", found.Line+1+i, line)
	}
}

type foundFile struct {
	File     string `json:"file"`
	Kind     string `json:"kind"`
	Language string `json:"language,omitempty"`
	Size     int64  `json:"size,omitempty"`
	Files    int    `json:"files,omitempty"`
	Skipped  string `json:"skipped,omitempty"`
}

func (f *finding) files() (*Reply, error) {
	results, err := search.Files(f.snapshot, search.FileQuery{Query: f.Query, Regex: f.Regex, Scope: f.scope})
	if err != nil {
		return nil, err
	}
	count := len(results.Entries)
	if f.Skipped {
		count += len(results.Skipped)
	} else if len(results.Skipped) > 0 {
		f.Limit("left out: %s (ignored, binary or the like); skipped=true lists them", Count(len(results.Skipped), "path"))
	}
	list := LazyList("files", count, func(i int) (foundFile, error) {
		if i >= len(results.Entries) {
			skip := results.Skipped[i-len(results.Entries)]
			if skip.IsDir {
				return foundFile{File: skip.Path, Kind: "folder", Skipped: skip.Detail}, nil
			}
			return foundFile{File: skip.Path, Kind: "file", Skipped: skip.Detail}, nil
		}
		entry := results.Entries[i]
		if entry.File == nil {
			return foundFile{File: entry.Path, Kind: "folder", Files: entry.Files}, nil
		}
		return foundFile{File: entry.Path, Kind: "file", Language: entry.File.Language, Size: entry.File.Size}, nil
	}, writeFoundFile)
	return listOrNear(list, count, "file", results.Near), nil
}

func writeFoundFile(w *Writer, found foundFile) {
	name := found.File
	if found.Kind == "folder" {
		name += "/"
	}
	switch {
	case found.Skipped != "":
		w.Line("%s  not indexed: %s", name, found.Skipped)
	case found.Files > 0:
		w.Line("%s  %s", name, Count(found.Files, "file"))
	default:
		w.Line("%s", name)
	}
}
