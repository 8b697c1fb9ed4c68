package audit

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/lazy"
	"tenon/internal/text"
)

var configRules = []*Rule{
	{
		ID: "missing-env-var", Checks: in(Config), Severity: Medium, needs: []string{"getenv", "environment"}, whole: findUndeclaredVariables,
		Reason: "Code reads an environment variable that no example environment file, configuration, script or document names. Those that code sets do not count, nor do those of the system, of toolchains and of CI. Unless an example file stands above the code, neither do those that it tests, gives a default or names in a comment. Where the read does not fail without it, the finding is low and says that it may be optional.",
		Fix:    "Add it to .env.example or the documentation.",
	},
	{
		ID: "missing-service", Checks: in(Config), Severity: Medium, needs: []string{"ecosystem"}, whole: findMissingServices,
		Reason: "Code imports the client of a server that the Compose files above it name only in comments or in the address of a service that they lack, if at all.",
		Fix:    "Add the service, or say where it runs.",
	},
}

// services pair the imports of a server's clients with the words by which a Compose file may name it.
var services = []struct {
	client func() *regexp.Regexp
	names  []string
}{
	{lazy.Regexp(`^(?:redis|ioredis|aioredis)(?:$|[./:])|/(?:go-redis|redigo)\b`), []string{"redis", "valkey", "dragonfly", "keydb"}},
	{lazy.Regexp(`^(?:mongodb|mongoose|pymongo|motor|go\.mongodb\.org)(?:$|[./:])`), []string{"mongo", "mongodb", "ferretdb"}},
	{lazy.Regexp(`^(?:pg|postgres|psycopg2?|asyncpg|tokio_postgres)(?:$|[./:])|/(?:lib/pq|jackc/pgx)\b`), []string{"postgres", "postgresql", "postgis", "pgvector", "timescaledb", "cockroachdb"}},
	{lazy.Regexp(`^(?:mysql2?|pymysql|MySQLdb)(?:$|[./:])|/go-sql-driver/mysql\b`), []string{"mysql", "mariadb"}},
	{lazy.Regexp(`^(?:amqplib|pika|lapin)(?:$|[./:])|/amqp091-go\b`), []string{"rabbitmq"}},
}

var composeFile = lazy.Regexp(`^(?:docker-)?compose(?:[.-][\w.-]+)?\.ya?ml$`)

// noService matches a comment, and the start of a URL whose host can only be another service.
var noService = lazy.Regexp(`(?m)(?:^|\s)#.*|[\w+]+://(?:[^@\s]*@)?[\w-]+(?:[:/"'\s]|$)`)

func findMissingServices(ctx context.Context, r *run, rule *Rule) error {
	composed := map[string][]byte{} // by folder
	for _, f := range r.snapshot.Files() {
		if composeFile().MatchString(path.Base(f.Path)) {
			content, err := r.snapshot.Document(f)
			if err != nil {
				return err
			}
			composed[path.Dir(f.Path)] = append(composed[path.Dir(f.Path)], strings.ToLower(noService().ReplaceAllString(string(content.Text), " "))+"\n"...)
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
				if len(imported.Files) == 0 && service.client().MatchString(imported.Specifier) {
					p.reportAt(imported.Statement.Start, "%s is imported, and no Compose file has a %s service", imported.Specifier, service.names[0]).about(service.names[0])
					break
				}
			}
		}
	})
}
