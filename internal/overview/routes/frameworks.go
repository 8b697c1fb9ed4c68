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
	// concatenates says that no slash is put between a prefix and a path.
	concatenates bool
	// unwraps says that a router may be mounted inside a call of middleware.
	unwraps bool
	// mountsMiddleware says that middleware may stand where a mount's prefix does.
	mountsMiddleware bool
	// mountsOwnOnly says that another framework's router sees the whole path, prefix and all.
	mountsOwnOnly bool
	// applications name the types of routers that are served as they are.
	applications []string
	// rootSetting names the module that is served.
	rootSetting string
}

// shape is what a call, decorator or annotation of some name means.
type shape struct {
	form form
	// method is the HTTP method, unless the arguments give others.
	method string
	// standing is that of the router which the call makes.
	standing standing
	// callsBack says that the last argument is a function, which is given the new router.
	callsBack bool
}

// standing says whether a router is served as it is, or as a part of another.
type standing int

const (
	either standing = iota
	application
	part
)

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
	// groups is r.group(prefix), which returns a router.
	groups
	// starts is r.route(path), on which .get(handler) follows.
	starts
	// wraps is r.with(middleware), which returns a router at the same place.
	wraps
	// mounts is r.mount(prefix, ..., router); the prefix may be left out or be a keyword.
	mounts
	// strips is StripPrefix(prefix, router), which returns a router that holds the other.
	strips
	// localizes is i18n_patterns(routes...), which puts them under a language's code.
	localizes
	// serves is Serve(..., router).
	serves
	// makes is Router(prefix=prefix).
	makes
)

// anyMethod is the method of a route that takes them all.
const anyMethod = "ANY"

var methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// withVerbs adds a shape for each method, under the name that spell gives it.
func withVerbs(f form, spell func(method string) string, shapes map[string]shape) map[string]shape {
	for _, method := range methods {
		shapes[spell(method)] = verb(f, method)
	}
	return shapes
}

func title(method string) string { return method[:1] + strings.ToLower(method[1:]) }

func maker(s standing) shape { return shape{form: makes, standing: s} }

func verb(f form, method string) shape { return shape{form: f, method: method} }

var frameworks = []*framework{
	{name: "net/http", library: "net/http", languages: []string{"go"}, subtrees: true, unwraps: true, applications: []string{"ServeMux"}, shapes: map[string]shape{
		"Handle": verb(registers, anyMethod), "HandleFunc": verb(registers, anyMethod), "StripPrefix": {form: strips}, "NewServeMux": maker(either),
		"ListenAndServe": {form: serves}, "ListenAndServeTLS": {form: serves}, "Serve": {form: serves}}},
	{name: "chi", library: "github.com/go-chi/chi", languages: []string{"go"}, unwraps: true, mountsOwnOnly: true, shapes: withVerbs(registers, title, map[string]shape{
		"Handle": verb(registers, anyMethod), "HandleFunc": verb(registers, anyMethod), "Method": {form: namesMethod}, "MethodFunc": {form: namesMethod},
		"Route": {form: groups, callsBack: true}, "Group": {form: wraps, callsBack: true}, "With": {form: wraps}, "Mount": {form: mounts},
		"NewRouter": maker(either), "NewMux": maker(either)})},
	{name: "gin", library: "github.com/gin-gonic/gin", languages: []string{"go"}, applications: []string{"Engine"}, shapes: withVerbs(registers, strings.ToUpper, map[string]shape{
		"Any": verb(registers, anyMethod), "Handle": {form: namesMethod}, "Match": {form: namesMethod}, "Group": {form: groups},
		"New": maker(application), "Default": maker(application)})},
	{name: "express", library: "express", languages: []string{"javascript", "typescript", "tsx"}, mountsMiddleware: true, applications: []string{"Express", "Application"},
		shapes: withVerbs(registers, strings.ToLower, map[string]shape{
			"all": verb(registers, anyMethod), "route": {form: starts}, "use": {form: mounts}, "express": maker(application), "Router": maker(part)})},
	{name: "flask", library: "flask", languages: []string{"python"}, prefixKey: "url_prefix", mountOverrides: true, applications: []string{"Flask"},
		shapes: withVerbs(decorates, strings.ToLower, map[string]shape{
			"route": verb(decorates, "GET"), "add_url_rule": verb(registers, "GET"), "register_blueprint": {form: mounts},
			"Flask": maker(application), "Blueprint": maker(part)})},
	{name: "fastapi", library: "fastapi", languages: []string{"python"}, prefixKey: "prefix", applications: []string{"FastAPI"},
		shapes: withVerbs(decorates, strings.ToLower, map[string]shape{
			"api_route": verb(decorates, "GET"), "websocket": verb(decorates, "WEBSOCKET"), "add_api_route": verb(registers, "GET"),
			"include_router": {form: mounts}, "mount": {form: mounts}, "FastAPI": maker(application), "APIRouter": maker(part)})},
	{name: "django", library: "django", languages: []string{"python"}, concatenates: true, unwraps: true, rootSetting: "ROOT_URLCONF", shapes: map[string]shape{
		"path": verb(lists, anyMethod), "re_path": verb(lists, anyMethod), "url": verb(lists, anyMethod), "i18n_patterns": {form: localizes}}},
	{name: "spring", library: "org.springframework.web", languages: []string{"java"}, shapes: withVerbs(annotates, func(method string) string { return title(method) + "Mapping" }, map[string]shape{
		"RequestMapping": verb(annotates, anyMethod)})},
	{name: "axum", library: "axum", languages: []string{"rust"}, unwraps: true, shapes: map[string]shape{
		"route": {form: dispatches}, "nest": {form: mounts}, "nest_service": {form: mounts}, "merge": {form: mounts}, "new": maker(either), "serve": {form: serves}}},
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

// isApplication reports whether the path of a type names one that is served as it is.
func (f *framework) isApplication(path string) bool {
	return slices.Contains(f.applications, lastPart(path))
}

func lastPart(path string) string { return path[strings.LastIndexAny(path, "./:")+1:] }

func (f *framework) speaks(language string) bool { return slices.Contains(f.languages, language) }

// requestNames are the lower-case names of calls that send a request, besides the methods'
// own, each with the method that it sends if its arguments name none.
var requestNames = map[string]string{
	"fetch": "GET", "axios": "GET", "urlopen": "", "request": "", "newrequest": "", "newrequestwithcontext": "", "postform": "POST",
	"getforobject": "GET", "getforentity": "GET", "postforobject": "POST", "postforentity": "POST", "uri": "",
}
