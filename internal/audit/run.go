package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/resolve"
)

// run is the audit of one snapshot.
type run struct {
	Request
	snapshot *index.Snapshot
	policies *policies
	rules    []*Rule
	// scope is the files asked about, and changed those of them that Since leaves to be looked at.
	scope, changed []*index.File
	leftOut        int
	uncommitted    func() map[string]bool

	mu       sync.Mutex // guards what follows
	findings []Finding
	applied  map[*Rule]bool
	scores   []Score
	limits   []string
}

var fixtureFolder = lazy.Regexp(`(?:^|/)(?:testdata|[\w-]*fixtures?(?:__)?)/|[.-]fixture\.\w+$`)

var bundle = lazy.Regexp(`(?:(?:^|/)(?:dist|\.yarn)/.*|\.bundle)\.[cm]?js$|(?:^|/)(?:deps|extern|3rdparty)/.*\.(?:[ch]|cc|[ch]pp)$|` +
	`(?:^|/)_vendor/|(?:^|/)(?:_?static|assets|public|www)/(?:.*/)?(?:libs?|vendors|externals?)/.*\.js$`)

// isBorrowed reports whether f is vendored, generated, bundled or a fixture, so that nobody means to fix it.
func isBorrowed(f *index.File) bool {
	return f.Role >= index.Generated || fixtureFolder().MatchString(f.Path) || bundle().MatchString(f.Path)
}

func newRun(s *index.Snapshot, request Request, policies *policies) *run {
	r := &run{Request: request, snapshot: s, policies: policies, applied: map[*Rule]bool{}}
	for _, rule := range Rules() {
		if slices.ContainsFunc(rule.Checks, r.wants) {
			r.rules = append(r.rules, rule)
		}
	}
	for _, path := range request.Paths {
		files := s.Under(path)
		own := slices.DeleteFunc(slices.Clone(files), isBorrowed)
		if len(own) == 0 && path != "." { // they were asked for by name
			own = files
		}
		r.scope, r.leftOut = append(r.scope, own...), r.leftOut+len(files)-len(own)
	}
	slices.SortFunc(r.scope, func(a, b *index.File) int { return strings.Compare(a.Path, b.Path) })
	r.scope = slices.Compact(r.scope)
	r.changed = r.scope
	if request.Since != nil {
		paths := map[string]bool{}
		for _, change := range request.Since.Changes {
			paths[change.Path] = true
		}
		r.changed = slices.DeleteFunc(slices.Clone(r.scope), func(f *index.File) bool { return !paths[f.Path] })
	}
	return r
}

func (r *run) wants(check Check) bool { return slices.Contains(r.Checks, check) }

func (r *run) execute(ctx context.Context) error {
	r.uncommitted = sync.OnceValue(func() map[string]bool { return uncommittedPaths(ctx, r.snapshot) })
	if slices.ContainsFunc(r.rules, func(rule *Rule) bool { return rule.whole == nil }) {
		if err := r.eachSource(ctx, r.changed, r.applyRules); err != nil {
			return err
		}
	}
	for _, rule := range r.rules {
		if rule.whole != nil && slices.ContainsFunc(r.scope, func(f *index.File) bool { return f.IsCode() && rule.speaks(f.Language) || rule == dotenvRule }) {
			r.applied[rule] = true
			if err := rule.whole(ctx, r, rule); err != nil {
				return err
			}
		}
	}
	r.findings = settle(r.findings)
	return ctx.Err()
}

// eachSource visits files, several at once, and keeps what is reported of them.
func (r *run) eachSource(ctx context.Context, files []*index.File, visit func(*source) error) error {
	open := func(f *index.File, program *resolve.Program, u *lang.Unit) error {
		s, err := r.open(ctx, f, program, u)
		if err != nil {
			return err
		}
		return cmp.Or(visit(s), s.close())
	}
	for _, f := range files {
		if !f.Status.HasFacts() && f.Size <= largestText {
			if err := cmp.Or(ctx.Err(), open(f, nil, nil)); err != nil {
				return err
			}
		}
	}
	return graph.EachUnit(ctx, r.snapshot, files, func(g *graph.Graph, i int, u *lang.Unit) error { return open(files[i], g.Program(), u) })
}

// largestText bounds a file that is read although it was not parsed.
const largestText = 4 << 20

// eachCode applies a part of a rule to the parsed files among files that the rule is for.
func (r *run) eachCode(ctx context.Context, files []*index.File, rule *Rule, visit func(*pass)) error {
	files = slices.DeleteFunc(slices.Clone(files), func(f *index.File) bool { return !f.Status.HasFacts() || !rule.isFor(f) })
	return r.eachSource(ctx, files, func(s *source) error {
		if !s.isMinified() && !s.isCopiedLibrary() {
			visit(&pass{s, rule})
		}
		return nil
	})
}

func (r *Rule) isFor(f *index.File) bool {
	return (r.InTests || f.Role != index.Test) && (r.text != nil || f.Status.HasFacts() && r.speaks(f.Language))
}

func (r *run) applyRules(s *source) error {
	if s.isMinified() {
		r.limit("minified code was left out: %s", s.file.Path)
		return nil
	}
	if s.isCopiedLibrary() {
		r.limit("a copy of a library was left out: %s", s.file.Path)
		return nil
	}
	rules := r.rules
	if r.wants(Patterns) {
		policy, err := r.policies.of(s.file.Path)
		if err != nil {
			return err
		}
		rules = policy.amend(rules, r.Checks)
	}
	var applied []*Rule
	for _, rule := range rules {
		apply := rule.code
		if rule.text != nil {
			apply = rule.text
		}
		if apply != nil && (rule.isFor(s.file) || r.names(s.file) && slices.Contains(injectionRules, rule) && s.dialect != nil && rule.speaks(s.file.Language)) {
			apply(&pass{s, rule})
			applied = append(applied, rule)
		}
	}
	var scores []Score
	if r.wants(Quality) && s.dialect != nil && (s.file.Role != index.Test || len(r.scope) == 1) {
		scores = append(scores, scoreOf(s))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scores = append(r.scores, scores...)
	for _, rule := range applied {
		r.applied[rule] = true
	}
	return nil
}

// limit notes something that the audit did not cover.
func (r *run) limit(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.limits, text) {
		r.limits = append(r.limits, text)
	}
}

// names reports whether a file was asked about by itself, and not as part of a folder.
func (r *run) names(f *index.File) bool { return slices.Contains(r.Paths, f.Path) }

func (r *run) inScope(f *index.File) bool {
	_, found := slices.BinarySearchFunc(r.scope, f.Path, func(f *index.File, path string) int { return strings.Compare(f.Path, path) })
	return found
}
