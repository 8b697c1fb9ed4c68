package check

import (
	"regexp"
	"slices"
	"strings"

	"tenon/internal/lazy"
)

var anyValue = lazy.Regexp(`\S`)

// testFilters are the variables by which a runner leaves tests out, and the values that make it.
var testFilters = map[string]func() *regexp.Regexp{
	"GOFLAGS":            lazy.Regexp(`(^|[\s'"])--?(test\.)?(run|skip|short|list)\b`),
	"PYTEST_ADDOPTS":     lazy.Regexp(`(^|\s)(-[km]|--(deselect|ignore|lf|last-failed|sw|stepwise)|\S*(\.py|/)(\s|$|::))`),
	"NODE_OPTIONS":       lazy.Regexp(`--test-(name-pattern|skip-pattern|only|shard)`),
	"MOCHA_OPTIONS":      lazy.Regexp(`(^|\s)(-[gf]|--(f?grep|ignore|exclude))`),
	"MAVEN_ARGS":         mavenFilter,
	"MAVEN_OPTS":         mavenFilter,
	"GTEST_FILTER":       anyValue,
	"GTEST_TOTAL_SHARDS": anyValue,
}

var mavenFilter = lazy.Regexp(`(^|\s)(-pl|--projects|-D(test|groups|excludedGroups|skipTests|maven\.test\.skip))\b`)

// Variables names the variables that a caller sets for a check: those known to leave tests
// out, and the others. Tests can heed any variable, so the others may do so too.
func Variables(pairs []string) (filters, others []string) {
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		if filter := testFilters[strings.ToUpper(name)]; filter != nil && filter().MatchString(value) {
			filters = append(filters, name)
		} else {
			others = append(others, name)
		}
	}
	return filters, others
}

// DescribeVariables is what follows the description of a scope that ran with [Variables].
func DescribeVariables(filters, others []string) (suffix string) {
	if len(filters) > 0 {
		suffix = ", less what " + strings.Join(filters, " and ") + " may leave out"
	}
	if len(others) > 0 {
		suffix += ", with " + strings.Join(slices.Compact(slices.Sorted(slices.Values(others))), ", ") + " set"
	}
	return suffix
}

// WithVariables returns the scope as it is with the variables that a caller sets.
func (s Scope) WithVariables(pairs []string) Scope {
	filters, others := Variables(pairs)
	s.Summary, s.filtered = s.Summary+DescribeVariables(filters, others), len(filters) > 0
	return s
}
