package audit

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/index"
	"tenon/internal/index/scan"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

var configRules = []*Rule{
	{
		ID: "missing-env-var", Checks: in(Config), Severity: Medium, needs: []string{"getenv", "environment"}, whole: findUndeclaredVariables,
		Reason: "Code reads an environment variable, without a test or a default, that no example environment file, configuration, script or document names. Those of the system, of toolchains and of CI do not count.",
		Fix:    "Add it to .env.example or the documentation.",
	},
	{
		ID: "missing-service", Checks: in(Config), Severity: Medium, needs: []string{"ecosystem"}, whole: findMissingServices,
		Reason: "Code imports the client of a server that the Compose files above it do not mention.",
		Fix:    "Add the service, or say where it runs.",
	},
}

var (
	variableName   = regexp.MustCompile(`^[A-Z][A-Z0-9_]+$`)
	systemVariable = regexp.MustCompile(`^(?:PATH|PATHEXT|HOME|USER|USERNAME|USERDOMAIN|COMPUTERNAME|PROGRAMDATA|SYSTEMDRIVE|PROCESSOR_\w+|LOGNAME|USERPROFILE|HOMEDRIVE|HOMEPATH|PWD|SHELL|COMSPEC|TERM|TERM_\w+|COLORTERM|LANG|LANGUAGE|TZ|TMP|TEMP|TMPDIR|` +
		`EDITOR|VISUAL|PAGER|DISPLAY|COLUMNS|LINES|HOSTNAME|CI|VERCEL|DEBUG|SOURCE_DATE_EPOCH|NO_COLOR|FORCE_COLOR|CLICOLOR\w*|APPDATA|LOCALAPPDATA|PROGRAMFILES|SYSTEMROOT|WINDIR|VIRTUAL_ENV|JAVA_HOME|` +
		`CC|CXX|CFLAGS|LDFLAGS|OUT_DIR|TARGET|HOST|PROFILE|(?:HTTPS?|ALL|NO)_PROXY|GO(?:PATH|ROOT|OS|ARCH|FLAGS|CACHE|PROXY)|PYTHON\w+|RUST\w+|MSYS\w*|WSL\w+|` +
		`(?:LC|XDG|SSH|SSL|GIT|GITHUB|GITLAB|CI|RUNNER|NODE|NPM|CARGO|LD|DYLD|PYTEST|JEST|VITEST|VERCEL)_\w+)$`)
)

// variableRead is a place that reads an environment variable.
type variableRead struct {
	at   syntax.Node
	name string
}

// environmentReads returns the reads of variables that the file needs and does not set.
func environmentReads(v *code.File) (reads []variableRead) {
	var spared []string
	add := func(n syntax.Node, name string) {
		if isOptional(v, n) || isKeptAndTested(v, n) {
			spared = append(spared, name)
		} else if variableName.MatchString(name) && !systemVariable.MatchString(name) {
			reads = append(reads, variableRead{n, name})
		}
	}
	isEnvironment := func(n syntax.Node) bool {
		return strings.HasPrefix(v.NameOf(n), "env") && v.Lists("environment", v.PathOf(n))
	}
	for _, c := range v.Calls {
		if len(c.Args) == 1 && v.Is("getenv", c) {
			name, _ := v.Value(c.Args[0]).Known()
			add(c.Node, name)
		}
	}
	for _, n := range slices.Concat(v.All(code.Member), v.All(code.Index)) {
		if isEnvironment(v.Operand(n, 0)) {
			add(n, v.NameOf(n))
		}
	}
	for _, a := range v.Assignments {
		if v.Role(a.Node) == code.Assign && v.Role(a.Target) == code.Name && v.Role(a.Target.Parent()) == code.Sequence && isEnvironment(a.Value) {
			add(a.Target, a.Target.Text())
		} else if isEnvironment(v.Operand(a.Target, 0)) || isEnvironmentCopy(v, a.Target) {
			spared = append(spared, v.NameOf(a.Target))
		}
	}
	return slices.DeleteFunc(reads, func(read variableRead) bool { return slices.Contains(spared, read.name) })
}

// isOptional reports whether code is ready for a read to give nothing: it tests it, or has a default.
func isOptional(v *code.File, read syntax.Node) bool {
	if c := v.CallAt(read); c != nil && v.Chained(c) != nil && v.Has("insist") {
		return !v.Lists("insist", v.Chained(c).Name)
	}
	for v.Role(read.Parent()) == code.Wrapper {
		read = read.Parent()
	}
	if _, operator, _ := code.Operation(read.Parent()); v.Role(read.Parent()) == code.Binary {
		return operator != "+"
	}
	if isAsked(v, read) || read.Field() == "condition" || read.Parent().Field() == "condition" || v.Role(read.Parent()) == code.Choice {
		return true
	}
	return read.Previous().Is("!") || read.Previous().Is("not") || read.Next().Is("?.")
}

// isKeptAndTested reports whether a read is the whole value of a variable that the code around it goes on to test.
func isKeptAndTested(v *code.File, read syntax.Node) (tested bool) {
	i := slices.IndexFunc(v.Assignments, func(a code.Assignment) bool { return v.Bare(a.Value) == read && v.Role(a.Target) == code.Name })
	if i < 0 || v.Role(read) == code.Index && v.Has("index_throws") {
		return false
	}
	name, scope := v.Assignments[i].Target.Text(), cmp.Or(v.Around(read, code.Function), v.Tree.Root())
	scope.Walk(func(n syntax.Node) bool {
		tested = tested || n.Start() >= read.End() && v.Role(n) == code.Name && n.Is(name) && isOptional(v, n)
		return !tested
	})
	return tested
}

// isAsked reports whether n is given to, or receives, a call that only asks whether it holds anything.
func isAsked(v *code.File, n syntax.Node) bool {
	c := cmp.Or(v.CallAt(n.Parent()), v.CallAt(n.Parent().Parent()))
	return c != nil && v.Is("truth", c)
}

// isEnvironmentCopy reports whether target is an entry of what, by its name, is the environment of a child process.
func isEnvironmentCopy(v *code.File, target syntax.Node) bool {
	role := v.Role(target)
	return (role == code.Index || role == code.Member) && slices.ContainsFunc(wordsOf(v.NameOf(v.Operand(target, 0))), func(word string) bool {
		return word == "env" || word == "environ" || word == "environment"
	})
}

var capitalWord = regexp.MustCompile(`\b[A-Z][A-Z0-9_]+\b`)

func findUndeclaredVariables(ctx context.Context, r *run, rule *Rule) error {
	named := map[string]bool{}
	for _, f := range r.snapshot.Files() {
		if d := code.DialectOf(f.Language); d != nil && !d.Has("commands") || f.Role >= index.Generated || f.Size > largestText {
			continue
		}
		content, err := r.snapshot.Document(f)
		if err != nil {
			return err
		}
		for _, word := range capitalWord.FindAll(content.Text, -1) {
			named[string(word)] = true
		}
	}
	if slices.ContainsFunc(r.snapshot.Skipped(), func(skip scan.Skip) bool { return strings.HasPrefix(path.Base(skip.Path), ".env") }) {
		r.limit("environment files that hold values are never read, so a variable that only they set counts as missing")
	}
	return r.eachCode(ctx, r.scope, rule, func(p *pass) {
		if !slices.ContainsFunc(p.unit.Names, func(name string) bool { return strings.Contains(name, "env") }) {
			return
		}
		reported := map[string]bool{}
		for _, read := range environmentReads(p.view()) {
			if !named[read.name] && !reported[read.name] {
				reported[read.name] = true
				p.report(read.at, "%s is read here, and no example environment file, configuration or document names it", read.name).about(read.name).owner = ""
			}
		}
	})
}

// services pair the imports of a server's clients with the words by which a Compose file may name it.
var services = []struct {
	client *regexp.Regexp
	names  []string
}{
	{regexp.MustCompile(`^(?:redis|ioredis|aioredis)(?:$|[./:])|/(?:go-redis|redigo)\b`), []string{"redis", "valkey", "dragonfly", "keydb"}},
	{regexp.MustCompile(`^(?:mongodb|mongoose|pymongo|motor|go\.mongodb\.org)(?:$|[./:])`), []string{"mongo", "mongodb", "ferretdb"}},
	{regexp.MustCompile(`^(?:pg|postgres|psycopg2?|asyncpg|tokio_postgres)(?:$|[./:])|/(?:lib/pq|jackc/pgx)\b`), []string{"postgres", "postgresql", "postgis", "pgvector", "timescaledb", "cockroachdb"}},
	{regexp.MustCompile(`^(?:mysql2?|pymysql|MySQLdb)(?:$|[./:])|/go-sql-driver/mysql\b`), []string{"mysql", "mariadb"}},
	{regexp.MustCompile(`^(?:amqplib|pika|lapin)(?:$|[./:])|/amqp091-go\b`), []string{"rabbitmq"}},
}

var composeFile = regexp.MustCompile(`^(?:docker-)?compose(?:[.-][\w.-]+)?\.ya?ml$`)

func findMissingServices(ctx context.Context, r *run, rule *Rule) error {
	composed := map[string][]byte{} // by folder
	for _, f := range r.snapshot.Files() {
		if composeFile.MatchString(path.Base(f.Path)) {
			content, err := r.snapshot.Document(f)
			if err != nil {
				return err
			}
			composed[path.Dir(f.Path)] = append(composed[path.Dir(f.Path)], strings.ToLower(string(content.Text))+"\n"...)
		}
	}
	if len(composed) == 0 {
		return nil
	}
	return r.eachCode(ctx, r.scope, rule, func(p *pass) {
		var above []byte
		for folder, content := range composed {
			if under(folder, p.file.Path) {
				above = append(above, content...)
			}
		}
		for _, service := range services {
			if !text.HasWord(above, "services") || slices.ContainsFunc(service.names, func(name string) bool { return text.HasWord(above, name) }) {
				continue
			}
			for _, imported := range p.imports() {
				if len(imported.Files) == 0 && service.client.MatchString(imported.Specifier) {
					p.reportAt(imported.Statement.Start, "%s is imported, and no Compose file has a %s service", imported.Specifier, service.names[0]).about(service.names[0])
					break
				}
			}
		}
	})
}
