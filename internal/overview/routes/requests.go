package routes

import (
	"cmp"
	"strings"

	"tenon/internal/graph"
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
		method, known = named, true
	} else if known {
		method = methodIn(c, method)
	}
	if !known {
		return
	}
	for _, arg := range c.args[:min(len(c.args), 3)] {
		if path, ok := requestedPath(pathOf(arg)); ok {
			r.requests = append(r.requests, request{r.site(c.name, resolve.Possible), method, path})
			return
		}
	}
}

// methodIn returns the method that a call's arguments or options give.
func methodIn(c call, otherwise string) string {
	for _, arg := range c.args {
		if method := methodOf(arg); method != "" {
			return method
		}
	}
	options := c.arg(1)
	if options.Exists() && options.Kind() != "object" {
		return ""
	}
	for option := range options.Parts() {
		if strings.Trim(option.Child("key").Text(), `"'`) == "method" {
			return methodOf(option.Child("value"))
		} else if option.Child("key") == (syntax.Node{}) {
			otherwise = "" // it may bring a method along
		}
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
	return path, strings.HasPrefix(path, "/")
}

// fit says how well a request suits a route: the more written segments they share, the
// higher. It is 0 if they do not match.
func (route *Route) fit(q request) int {
	if q.method != "" && route.Method != anyMethod && route.Method != q.method {
		return 0
	}
	segments := func(path string) []string { return strings.FieldsFunc(path, func(r rune) bool { return r == '/' }) }
	want, got := segments(route.Path), segments(q.path)
	if len(want) > 0 && want[0] == computed { // a prefix of any length
		want = want[1:]
		got = got[max(0, len(got)-len(want)):]
	}
	open, shared := route.subtree && strings.HasSuffix(route.Path, "/"), 0
	for i, segment := range want {
		switch {
		case i == len(got):
			return 0
		case segment[0] == '*' || strings.HasSuffix(segment, "...}") || strings.HasPrefix(segment, "{*") || strings.HasPrefix(segment, "<path:"):
			open = true
		case strings.ContainsAny(segment[:1], ":{<("):
		case segment != got[i] || strings.Contains(segment, computed):
			return 0
		default:
			shared++
		}
	}
	if !open && len(got) != len(want) || shared == 0 && (q.path != "/" || route.Path != "/") {
		return 0
	}
	return 1 + shared
}

// link gives each request to the routes that it fits best.
func link(all []Route, requests []request) {
	fits := make([]int, len(all))
	for _, q := range requests {
		best := 0
		for i := range all {
			fits[i] = all[i].fit(q)
			best = max(best, fits[i])
		}
		for i := range all {
			if fits[i] == cmp.Or(best, -1) {
				all[i].Clients = append(all[i].Clients, q.Site)
			}
		}
	}
}
