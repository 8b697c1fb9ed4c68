package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tailscale/hujson"

	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lazy"
	"tenon/internal/text"
)

// PolicyFile holds a project's own rules and exemptions. The nearest one above a file applies.
const PolicyFile = ".ai-patterns.json"

const largestPolicy = 1 << 20

// policy is the content of one PolicyFile. The zero policy says nothing.
type policy struct {
	path       string
	exemptions []exemption
	rules      []*Rule
}

type exemption struct {
	Files  oneOrMore `json:"files"`
	Rules  oneOrMore `json:"rules"`
	Reason string    `json:"reason"`
}

// oneOrMore is a list of strings, which may be written as one string.
type oneOrMore []string

func (o *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(o))
}

// policies finds and keeps the policies of a snapshot. It is safe for concurrent use.
type policies struct {
	snapshot *index.Snapshot
	mu       sync.Mutex
	byFolder map[string]*policy
}

func (p *policies) of(file string) (*policy, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byFolder == nil {
		p.byFolder = map[string]*policy{}
	}
	return p.in(path.Dir(file))
}

func (p *policies) in(folder string) (found *policy, err error) {
	if found = p.byFolder[folder]; found != nil {
		return found, nil
	}
	name := path.Join(folder, PolicyFile)
	document, err := p.read(name)
	switch {
	case err != nil:
	case document != nil:
		found, err = parsePolicy(name, document)
	case folder == ".":
		found = new(policy)
	default:
		found, err = p.in(path.Dir(folder))
	}
	if err == nil {
		p.byFolder[folder] = found
	}
	return found, err
}

// read returns nil if there is no such file. One that git ignores applies all the same.
func (p *policies) read(name string) (*text.Document, error) {
	if f := p.snapshot.File(name); f != nil {
		return p.snapshot.Document(f)
	}
	if skip, skipped := p.snapshot.WhySkipped(name); !skipped || skip.Path != name {
		return nil, nil
	}
	data, err := p.snapshot.Root().ReadFile(name, largestPolicy)
	return text.Decode(data), err
}

// sectionKey matches the names of the sections, also misspelt. Other keys may be for other tools.
var sectionKey = lazy.Regexp(`(?i)^"(?:security[-_ ]?ignores?|rules?)"$`)

func parsePolicy(name string, document *text.Document) (*policy, error) {
	p := &policy{path: name}
	if len(bytes.TrimSpace(document.Text)) == 0 {
		return p, nil
	}
	// The parser wants a line end after a last comment, and standardises in place.
	root, err := hujson.Parse(slices.Concat(document.Text, []byte("\n")))
	if err != nil {
		var line, column int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // else the first line
		return nil, policyError(name, min(max(line, 1), document.LineCount()), errors.New("this is not valid JSON"))
	}
	root.Standardize()
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, policyError(name, document.Line(root.StartOffset), errors.New("the file must hold an object"))
	}
	for _, member := range object.Members {
		if key := string(bytes.TrimSpace(member.Name.Pack())); key != `"securityIgnore"` && key != `"rules"` && sectionKey().MatchString(key) {
			return nil, policyError(name, document.Line(member.Name.StartOffset), fmt.Errorf(`unknown key %s; the sections are "securityIgnore" and "rules"`, key))
		}
	}
	for _, section := range []struct {
		key string
		add func([]byte) error
	}{{"securityIgnore", p.addExemption}, {"rules", p.addRule}} {
		value := root.Find("/" + section.key)
		if value == nil {
			continue
		}
		list, ok := value.Value.(*hujson.Array)
		if !ok {
			return nil, policyError(name, document.Line(value.StartOffset), fmt.Errorf("%s must be a list", section.key))
		}
		for _, entry := range list.Elements {
			if _, ok := entry.Value.(*hujson.Object); !ok {
				return nil, policyError(name, document.Line(entry.StartOffset), errors.New("each entry must be an object"))
			}
			if err := section.add(entry.Pack()); err != nil {
				return nil, policyError(name, document.Line(entry.StartOffset), err)
			}
		}
	}
	return p, nil
}

func policyError(name string, line int, err error) error {
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", "this entry's "+cmp.Or(mistyped.Field, "list"), mistyped.Value)
	}
	return failure.New(failure.InvalidInput, "%s:%d: %v", name, line, err)
}

func (p *policy) addExemption(entry []byte) error {
	var e exemption
	var keys map[string]any
	if err := cmp.Or(json.Unmarshal(entry, &keys), json.Unmarshal(entry, &e)); err != nil {
		return err
	}
	// An omitted side matches everything, so a misspelt key would silence too much.
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if (key == "file" || key == "rule" || e.Files == nil && e.Rules == nil) && key != "reason" {
			return fmt.Errorf(`unknown key %q or no value for it; an entry takes "files", "rules" and "reason"`, key)
		}
	}
	for _, glob := range e.Files {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid glob", glob)
		}
	}
	p.exemptions = append(p.exemptions, e)
	return nil
}

// covers reports whether a file matches one of globs, which are relative to the
// policy's folder. A glob without a slash matches at any depth.
func (p *policy) covers(globs []string, file string) bool {
	relative := strings.TrimPrefix(file, path.Dir(p.path)+"/")
	return globs == nil || slices.ContainsFunc(globs, func(glob string) bool {
		if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, relative) || doublestar.MatchUnvalidated(glob+"/**", relative)
	})
}

// suppression returns the exemption that covers f. One that names no rules is for the security check alone.
func (p *policy) suppression(f *Finding) *Suppression {
	for _, e := range p.exemptions {
		named := e.Rules == nil && f.rule.answersTo(string(Security)) || slices.Contains(e.Rules, "*") || slices.ContainsFunc(e.Rules, f.rule.answersTo)
		if named && p.covers(e.Files, f.File) {
			return &Suppression{By: p.path, Reason: clip(e.Reason, 200)}
		}
	}
	return nil
}

// amend adds the policy's rules, each in place of a pattern rule of the same id, unless another wanted check has that too.
func (p *policy) amend(rules []*Rule, wanted []Check) []*Rule {
	if len(p.rules) == 0 {
		return rules
	}
	return append(slices.DeleteFunc(slices.Clone(rules), func(builtIn *Rule) bool {
		isShared := slices.ContainsFunc(builtIn.Checks, func(c Check) bool { return c != Patterns && slices.Contains(wanted, c) })
		return !isShared && slices.ContainsFunc(p.rules, func(own *Rule) bool { return own.ID == builtIn.ID || slices.Contains(builtIn.Aliases, own.ID) })
	}), p.rules...)
}
