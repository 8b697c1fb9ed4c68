package process

import (
	"regexp"
	"sync"
)

// Class is a guess at why a program failed. Its values are part of the tools' replies.
type Class struct {
	Name   string
	Advice string
}

var timedOut = Class{"timeout", "something waited too long; raise the timeout, or look for what it waits on"}

type classRule struct {
	Class
	pattern *regexp.Regexp
}

// classRules go from causes to their symptoms, and the first that fits wins.
var classRules = sync.OnceValue(func() []classRule {
	rule := func(name, pattern, advice string) classRule {
		return classRule{Class{name, advice}, regexp.MustCompile(`(?m)` + pattern)}
	}
	return []classRule{
		rule("out_of_memory", `\bMemoryError\b|OutOfMemoryError|out of memory|memory allocation of \d+ bytes failed`, "look for unbounded growth"),
		rule("syntax_error", `\b(Syntax|Indentation|Tab)Error\b|syntax error`, "the code does not parse"),
		rule("port_in_use", `EADDRINUSE|[Aa]ddress already in use`, "stop what holds the port, or choose another"),
		rule("connection_refused", `ECONNREFUSED|[Cc]onnection refused`, "start the service that it connects to"),
		rule("permission_denied", `\bEACCES\b|\bEPERM\b|PermissionError|[Pp]ermission denied|AccessDeniedException`, "check the owner and mode of what it opens"),
		rule("missing_module", `ModuleNotFoundError|No module named|Cannot find (module|package)|ClassNotFoundException|NoClassDefFoundError|no required module provides`, "install the dependency, or correct the import"),
		rule("compile_error", `^error\[E\d+\]|could not compile|\[build failed\]|error TS\d+|^\S+\.go:\d+:\d+: |^\S+\.(java|c|cc|cpp|h):\d+(:\d+)?: (fatal )?error`, "fix the first error; later ones often follow from it"),
		rule("assertion_error", `AssertionError|AssertionFailedError|[Aa]ssertion .*failed`, "compare the expected and actual values"),
		rule("type_error", `\bTypeError\b|\bAttributeError\b|ClassCastException|NullPointerException`, "a value is absent or of another type than the code expects"),
		rule("reference_error", `\b(Reference|Name|UnboundLocal)Error\b`, "a name is not defined or imported"),
		rule("panic", `^panic: |^fatal error: |panicked at `, "start at the first frame"),
		rule("segfault", `SIGSEGV|SIGBUS|Segmentation fault|AddressSanitizer`, "look for a bad pointer or runaway recursion"),
		rule("not_found", `\bENOENT\b|FileNotFound(Error|Exception)|NoSuchFileException|[Nn]o such file or directory|: (command )?not found`, "check the path, and the working directory"),
		rule(timedOut.Name, `Timeout(Error|Exception)|ETIMEDOUT|timed out|deadline exceeded`, timedOut.Advice),
		rule("test_failure", `^--- FAIL|^FAILED |^not ok |\b[1-9]\d* (failed|failing)\b`, "check runs tests and lists each failure"),
		rule("lint_error", `\d+ problems? \(\d+ errors?`, "check runs linters and lists each finding"),
		rule("package_manager_error", `^npm (ERR!|error)|ERR_PNPM_`, "read the package manager's first error line"),
	}
})

// Classify guesses why a run that did not succeed failed, from the end of its output.
func Classify(outcome Outcome, output string) Class {
	const accessViolation = 0xC0000005
	switch exit := outcome.Exit(); {
	case outcome.TimedOut:
		return timedOut
	case outcome.Cancelled:
		return Class{Name: "cancelled"}
	case exit.Signal == "SIGSEGV", exit.Signal == "SIGBUS", uint32(exit.Code) == accessViolation:
		output = "SIGSEGV"
	case exit.Signal == "SIGKILL":
		return Class{"killed", "something else killed it, perhaps for want of memory"}
	}
	output = Excerpt(output, examined)
	for _, rule := range classRules() {
		if rule.pattern.MatchString(output) {
			return rule.Class
		}
	}
	return Class{Name: "runtime_error"}
}
