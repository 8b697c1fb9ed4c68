package routes

import (
	"slices"
	"strings"
)

// framework is how one library declares routes.
type framework struct {
	name string
	// library is the start of its import paths.
	library   string
	languages []string
	shapes    map[string]shape
	// prefixKey is the keyword under which a router is made or mounted with a prefix.
	prefixKey string
	// mountOverrides says that a prefix given when mounting replaces the router's own.
	mountOverrides bool
	// subtrees says that a path which ends in a slash also takes all below it.
	subtrees bool
}

// shape is what a call, decorator or annotation of some name means.
type shape struct {
	form form
	// method is the HTTP method, unless the arguments give others.
	method string
}

type form int

const (
	// registers is r.get(path, ..., handler); the path may start with a method.
	registers form = iota + 1
	// namesMethod is r.handle(method, path, ..., handler).
	namesMethod
	// dispatches is r.route(path, get(handler).post(other)).
	dispatches
	// lists is path(path, handler) or path(prefix, include(routes)), in a module's list.
	lists
	// decorates is @r.get(path) on the handler.
	decorates
	// annotates is @Get(path) on the handler, or on its class for a prefix.
	annotates
	// groups is r.group(prefix), which returns a router or hands one to a function literal.
	groups
	// starts is r.route(path), on which .get(handler) follows.
	starts
	// wraps is r.with(middleware), which returns a router at the same place.
	wraps
	// mounts is r.mount(prefix, ..., router); the prefix may be left out or be a keyword.
	mounts
	// makes is Router(prefix=prefix).
	makes
)

// branches reports whether a call returns another router than its receiver.
func (s shape) branches() bool { return s.form == groups || s.form == starts || s.form == wraps }

// anyMethod is the method of a route that takes them all.
const anyMethod = "ANY"

var methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// withVerbs adds a shape for each method, under the name that spell gives it.
func withVerbs(f form, spell func(method string) string, shapes map[string]shape) map[string]shape {
	for _, method := range methods {
		shapes[spell(method)] = shape{f, method}
	}
	return shapes
}

func title(method string) string { return method[:1] + strings.ToLower(method[1:]) }

var frameworks = []*framework{
	{name: "net/http", library: "net/http", languages: []string{"go"}, subtrees: true, shapes: map[string]shape{
		"Handle": {registers, anyMethod}, "HandleFunc": {registers, anyMethod}, "StripPrefix": {form: mounts}}},
	{name: "chi", library: "github.com/go-chi/chi", languages: []string{"go"}, shapes: withVerbs(registers, title, map[string]shape{
		"Handle": {registers, anyMethod}, "HandleFunc": {registers, anyMethod}, "Method": {form: namesMethod}, "MethodFunc": {form: namesMethod},
		"Route": {form: groups}, "Group": {form: groups}, "With": {form: wraps}, "Mount": {form: mounts}})},
	{name: "gin", library: "github.com/gin-gonic/gin", languages: []string{"go"}, shapes: withVerbs(registers, strings.ToUpper, map[string]shape{
		"Any": {registers, anyMethod}, "Handle": {form: namesMethod}, "Group": {form: groups}})},
	{name: "express", library: "express", languages: []string{"javascript", "typescript", "tsx"}, shapes: withVerbs(registers, strings.ToLower, map[string]shape{
		"all": {registers, anyMethod}, "route": {form: starts}, "use": {form: mounts}})},
	{name: "flask", library: "flask", languages: []string{"python"}, prefixKey: "url_prefix", mountOverrides: true, shapes: withVerbs(decorates, strings.ToLower, map[string]shape{
		"route": {decorates, "GET"}, "add_url_rule": {registers, "GET"}, "Blueprint": {form: makes}, "register_blueprint": {form: mounts}})},
	{name: "fastapi", library: "fastapi", languages: []string{"python"}, prefixKey: "prefix", shapes: withVerbs(decorates, strings.ToLower, map[string]shape{
		"api_route": {decorates, "GET"}, "websocket": {decorates, "WEBSOCKET"}, "add_api_route": {registers, "GET"},
		"APIRouter": {form: makes}, "include_router": {form: mounts}, "mount": {form: mounts}})},
	{name: "django", library: "django", languages: []string{"python"}, shapes: map[string]shape{
		"path": {lists, anyMethod}, "re_path": {lists, anyMethod}, "url": {lists, anyMethod}}},
	{name: "spring", library: "org.springframework.web", languages: []string{"java"}, shapes: withVerbs(annotates, func(method string) string { return title(method) + "Mapping" }, map[string]shape{
		"RequestMapping": {annotates, anyMethod}})},
	{name: "axum", library: "axum", languages: []string{"rust"}, shapes: map[string]shape{
		"route": {form: dispatches}, "nest": {form: mounts}, "merge": {form: mounts}}},
}

// Frameworks names those whose routes are found.
func Frameworks() (names []string) {
	for _, f := range frameworks {
		names = append(names, f.name)
	}
	return names
}

// owns reports whether an import path, or the path of a name, lies in the library.
func (f *framework) owns(path string) bool {
	rest, ok := strings.CutPrefix(path, f.library)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], "./:("))
}

func (f *framework) speaks(language string) bool { return slices.Contains(f.languages, language) }

// requestNames are the lower-case names of calls that send a request, besides the methods'
// own, each with the method that it sends if its arguments name none.
var requestNames = map[string]string{
	"fetch": "GET", "axios": "GET", "urlopen": "", "request": "", "newrequest": "", "newrequestwithcontext": "", "postform": "POST",
	"getforobject": "GET", "getforentity": "GET", "postforobject": "POST", "postforentity": "POST", "uri": "",
}
