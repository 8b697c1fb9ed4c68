package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/text"
)

// coerce brings given to the declared names and types and fills in defaults.
// where prefixes names in messages. Even on an error the result holds what was
// sound, so that the error can be reported in the format asked for.
func coerce(args []Arg, given map[string]any, where string) (map[string]any, error) {
	out := make(map[string]any, len(given))
	var first error
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if err := coerceInto(out, args, name, given[name], where); first == nil {
			first = err
		}
	}
	for _, arg := range args {
		if _, ok := out[arg.Name]; ok {
			continue
		}
		if arg.Default != nil {
			out[arg.Name] = arg.Default
		} else if arg.Required && first == nil {
			first = invalid("%s%s is required%s", where, arg.Name, choices(arg))
		}
	}
	return out, first
}

func coerceInto(out map[string]any, args []Arg, name string, value any, where string) error {
	if value == nil {
		return nil
	}
	i := slices.IndexFunc(args, func(a Arg) bool { return a.Name == name || slices.Contains(a.Aliases, name) })
	if i < 0 {
		return unknownArgument(args, name, where)
	}
	arg := args[i]
	// Models fill unused arguments with "", which only free text can mean.
	if freeText := arg.Type == String && arg.Enum == nil; !freeText && (value == "" || value == "null") {
		return nil
	}
	value, err := coerceValue(arg, value, where+arg.Name)
	if err != nil {
		return err
	}
	if earlier, ok := out[arg.Name]; ok && !bytes.Equal(mustEncode(earlier), mustEncode(value)) {
		return invalid("%s%s is given twice, under two names; pass it once", where, arg.Name)
	}
	out[arg.Name] = value
	return nil
}

func coerceValue(arg Arg, value any, name string) (any, error) {
	if arg.Type.IsList() {
		return coerceList(arg, value, name)
	}
	if arg.Type == Object {
		if _, lone := scalarText(unquote(value)); lone {
			value = map[string]any{arg.Fields[0].Name: value}
		}
		return coerceEntry(arg, value, name)
	}
	literal, ok := scalarText(value)
	if !ok {
		return nil, invalid("%s must be one %s, not a list or an object", name, arg.Type)
	}
	trimmed := strings.TrimSpace(literal)
	switch arg.Type {
	case Int:
		if n, err := strconv.ParseFloat(trimmed, 64); err == nil && n == math.Trunc(n) && math.Abs(n) <= 1<<53 {
			return int64(n), nil
		}
		return nil, invalid("%s must be a whole number, not %q", name, Clip(literal, 40))
	case Number:
		if n, err := strconv.ParseFloat(trimmed, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return n, nil
		}
		return nil, invalid("%s must be a number, not %q", name, Clip(literal, 40))
	case Bool:
		if b, err := strconv.ParseBool(trimmed); err == nil {
			return b, nil
		}
		return nil, invalid("%s must be true or false, not %q", name, Clip(literal, 40))
	}
	if arg.Enum == nil {
		return literal, nil
	}
	if i := slices.IndexFunc(arg.Enum, func(choice string) bool { return strings.EqualFold(choice, trimmed) }); i >= 0 {
		return arg.Enum[i], nil
	}
	return nil, invalid("%s cannot be %q%s", name, Clip(literal, 40), choices(arg))
}

func scalarText(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case json.Number, bool:
		return fmt.Sprint(value), true
	}
	return "", false
}

func coerceList(arg Arg, value any, name string) ([]any, error) {
	var entries []any
	switch decoded := unquote(value).(type) {
	case []any:
		entries = decoded
	case map[string]any:
		entries = []any{value}
		if arg.Type == Pairs {
			return pairsOf(decoded, name)
		}
	default:
		entries = []any{value}
		if s, ok := value.(string); ok && arg.Enum != nil {
			entries = nil
			for choice := range strings.SplitSeq(s, ",") {
				entries = append(entries, choice)
			}
		}
	}
	out := make([]any, len(entries))
	for i, entry := range entries {
		var err error
		if out[i], err = coerceEntry(arg, entry, fmt.Sprintf("%s[%d]", name, i)); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func coerceEntry(arg Arg, entry any, name string) (any, error) {
	if entry == nil {
		return nil, invalid("%s is null", name)
	}
	if arg.Type == Ints {
		return coerceValue(Arg{Type: Int}, entry, name)
	}
	if pair, _ := scalarText(entry); arg.Type == Pairs && strings.Index(pair, "=") < 1 {
		return nil, invalid("%s must be written NAME=value", name)
	}
	if arg.Type != Objects && arg.Type != Object {
		return coerceValue(Arg{Enum: arg.Enum}, entry, name)
	}
	fields, ok := unquote(entry).(map[string]any)
	if !ok {
		cause := ""
		if written, _ := entry.(string); strings.ContainsAny(written, "{[") {
			if _, err := decodeJSON(written); err != nil {
				cause = fmt.Sprintf("; it is not valid JSON: %v", err)
			}
		}
		return nil, invalid("%s must be a JSON object with the keys %s%s", name, strings.Join(argNames(arg.Fields), ", "), cause)
	}
	return coerce(arg.Fields, fields, name+".")
}

func pairsOf(values map[string]any, name string) ([]any, error) {
	pairs := []any{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value, ok := scalarText(values[key])
		if !ok {
			return nil, invalid("%s.%s must be a string", name, key)
		}
		pairs = append(pairs, key+"="+value)
	}
	return pairs, nil
}

func unknownArgument(args []Arg, name, where string) error {
	for _, arg := range args {
		if arg.Type == Objects && slices.Contains(argNames(arg.Fields), name) {
			return invalid("%s%s belongs in an entry of %s, a list of objects with the keys %s", where, name, arg.Name, strings.Join(argNames(arg.Fields), ", "))
		}
	}
	names := argNames(args)
	return invalid("unknown argument %s%s%s The arguments are %s", where, Clip(name, 40), didYouMean(name, names), strings.Join(names, ", "))
}

// didYouMean ends a sentence, suggesting the nearest of names if one is near.
func didYouMean(name string, names []string) string {
	if near := text.Nearest(name, slices.Values(names), 1); len(near) > 0 {
		return "; did you mean " + near[0] + "?"
	}
	return "."
}

func argNames(args []Arg) []string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.Name
	}
	return names
}

func choices(arg Arg) string {
	if arg.Enum == nil {
		return ""
	}
	return "; use one of " + strings.Join(arg.Enum, ", ")
}

// invalid is the failure for arguments that make no sense.
func invalid(format string, args ...any) *failure.Error {
	return failure.New(failure.InvalidInput, format, args...)
}
