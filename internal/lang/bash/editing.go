package bash

import (
	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
)

var editing = lang.Editing{
	Naming: lang.Naming{
		Identifier: lazy.Regexp(`^[A-Za-z_][\w:.-]*$`),
		Reserved:   "case coproc do done elif else esac fi for function if in select then time until while",
		Fixed:      fixedName,
	},
	Patterns: lang.Patterns{Contexts: []string{"%\n"}},
}

func fixedName(_ lang.Resolver, s lang.Symbol, _ []byte) (string, bool) {
	const special = "BASH_ENV CDPATH COMPREPLY HOME IFS LANG LC_ALL OPTARG OPTIND PATH PROMPT_COMMAND PS1 PS2 PS4 REPLY TMPDIR command_not_found_handle"
	switch {
	case lang.Among(s.Name(), special):
		return "the shell looks it up by that name", true
	case s.Kind() != facts.Function && s.Has(facts.Exported):
		return "may be read by other programs under that name", false
	}
	return "", false
}
