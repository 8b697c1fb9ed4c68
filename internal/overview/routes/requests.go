package routes

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/resolve"
	"tenon/internal/syntax"
)

// request is a call that looks as if it sent one. Its method is "" if unknown.
type request struct {
	graph.Site
	method, path string
}

func (r *reader) noteRequest(c call) {
	method, known := requestNames[strings.ToLower(c.name.Text())]
	if named := methodOf(c.name); named != "" {
		method, known = named, !r.isStandard(c.name) // as a map's get is
	} else if known {
		method = methodIn(c, method)
	}
	if !known {
		return
	}
	for _, arg := range append([]syntax.Node{c.arg(-1, "url"), property(c.arg(0), "url")}, firstOf(c.args, 3)...) {
		if path, ok := requestedPath(r.pathOf(arg)); ok {
			r.requests = append(r.requests, request{r.site(c.name, resolve.Possible), method, path})
			return
		}
	}
}

// isStandard reports whether a name is that of a method of the language's own containers.
func (r *reader) isStandard(name syntax.Node) bool {
	site, ok := r.use(name)
	return ok && slices.ContainsFunc(r.resolver.Eval(site).Symbols, func(s lang.Symbol) bool { return s.Unit.Prelude && s.IsMember() })
}

// methodIn returns the method that a call's arguments or options give.
func methodIn(c call, otherwise string) string {
	for _, arg := range append([]syntax.Node{c.arg(-1, "method")}, c.args...) {
		if method := methodOf(arg); method != "" {
			return method
		}
	}
	options := c.arg(1)
	if c.arg(0).Kind() == "object" {
		options = c.arg(0)
	}
	if method := property(options, "method"); method.Exists() {
		return methodOf(method)
	}
	if options.Exists() && options.Kind() != "object" || options.Has("spread_element") {
		return "" // it may bring a method along
	}
	return otherwise
}

// requestedPath returns the path of a URL, unless that names a public host.
func requestedPath(url string) (path string, ok bool) {
	if _, rest, absolute := strings.Cut(url, "://"); absolute {
		host, path, _ := strings.Cut(rest, "/")
		if strings.Contains(host, ".") && !strings.HasPrefix(host, "127.") {
			return "", false
		}
		url = "/" + path
	}
	path, _, _ = strings.Cut(strings.TrimPrefix(url, computed), "?")
	path, _, _ = strings.Cut(path, "#")
	return path, strings.HasPrefix(path, "/")
}

func segments(path string) []string {
	return strings.FieldsFunc(strings.TrimSuffix(path, "{$}"), func(r rune) bool { return r == '/' })
}

// fit says how well a request suits a route, given the segments of both: the more written segments they share, the
// higher, and a known prefix breaks a tie. It is 0 if they do not match.
func (route *Route) fit(want []string, q request, got []string) int {
	if q.method != "" && route.Method != anyMethod && route.Method != q.method {
		return 0
	}
	path, known := strings.TrimSuffix(route.Path, "{$}"), 1
	if len(want) == len(got)+1 && strings.HasSuffix(path, "?") { // an optional parameter
		want = want[:len(got)]
	}
	if len(want) > 0 && want[0] == computed { // a prefix of any length
		want, known = want[1:], 0
		got = got[max(0, len(got)-len(want)):]
	}
	shared, matches := match(want, got, route.subtree && strings.HasSuffix(route.Path, "/"))
	if !matches || shared == 0 && (q.path != "/" || path != "/") {
		return 0
	}
	return 1 + known + 2*shared
}

// match counts the written segments that a path shares with a pattern. An open pattern takes more segments.
func match(pattern, path []string, open bool) (shared int, matches bool) {
	for i, segment := range pattern {
		switch {
		case i == len(path):
			return 0, false
		case segment == "*" && i < len(pattern)-1:
		case strings.ContainsAny(segment[:1], "*:{<("):
			open = open || takesRest().MatchString(segment)
		case segment != path[i] || strings.Contains(segment, computed):
			return 0, false
		default:
			shared++
		}
	}
	return shared, open || len(path) == len(pattern)
}

var takesRest = lazy.Regexp(`^(\*|\{\*|<path:)|(:path|\.\.\.)\}$`)

// link gives each request to the routes that it fits best. Those of tests come last.
func link(all []Route, requests []request) {
	slices.SortStableFunc(requests, func(x, y request) int { return cmp.Compare(isTest(x), isTest(y)) })
	fits, patterns := make([]int, len(all)), make([][]string, len(all))
	for i := range all {
		patterns[i] = segments(all[i].Path)
	}
	for _, q := range requests {
		best, path := 0, segments(q.path)
		for i := range all {
			fits[i] = all[i].fit(patterns[i], q, path)
			best = max(best, fits[i])
		}
		for i := range all {
			if fits[i] == cmp.Or(best, -1) {
				all[i].Clients = append(all[i].Clients, q.Site)
			}
		}
	}
}

func isTest(q request) int {
	if q.From.File.Role == index.Test {
		return 1
	}
	return 0
}
