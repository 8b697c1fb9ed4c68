package traces

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/failure"
)

// MaxBytes bounds one input.
const MaxBytes = 32 << 20

// Row says how often one symbol called another.
type Row struct {
	// Line is where the row starts in its input.
	Line           int
	Caller, Callee string
	Count          int64
	// Problem says why the row cannot be used, if so.
	Problem string
}

// Parse reads rows of caller, callee and count: separated by commas or tabs, or as JSON objects,
// which may stand in a list, alone or under "traces". A missing count is 1. A heading may give
// the columns another order, add others, and part them by semicolons.
func Parse(input string) ([]Row, error) {
	if len(input) > MaxBytes {
		return nil, failure.New(failure.TooLarge, "traces may hold %d MB at a time", MaxBytes>>20)
	}
	input = strings.TrimPrefix(input, "\ufeff")
	if list := regexp.MustCompile(`^\s*(\{\s*"traces"\s*:\s*)?\[`).FindString(input); list != "" {
		return parseList(input, len(list)-1)
	}
	var rows []Row
	columns := layout{caller: 0, callee: 1, count: 2, width: 3}
	for i, line := range strings.Split(input, "\n") {
		line = strings.Trim(line, " \r")
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "# ") {
			continue
		}
		if headed, ok := parseHeading(line); ok {
			columns = headed
			continue
		}
		row := columns.parse(line)
		row.Line = i + 1
		rows = append(rows, row)
	}
	return rows, nil
}

func parseList(input string, start int) (rows []Row, err error) {
	decoder := json.NewDecoder(strings.NewReader(input[start:]))
	line, counted := 1, 0
	for _, err = decoder.Token(); err == nil && decoder.More(); {
		var entry json.RawMessage
		if err = decoder.Decode(&entry); err == nil {
			at := start + int(decoder.InputOffset()) - len(entry)
			line, counted = line+strings.Count(input[counted:at], "\n"), at
			row := parseObject(entry)
			row.Line = line
			rows = append(rows, row)
		}
	}
	if err == nil && !json.Valid([]byte(input)) {
		err = errors.New("the list is not closed, or more follows it")
	}
	if err != nil {
		return nil, failure.New(failure.InvalidInput, "the traces are not valid JSON after line %d: %w", line, err)
	}
	return rows, nil
}

func parseObject(data []byte) Row {
	var entry struct {
		Caller, Callee string
		Count          json.Number
	}
	if err := json.Unmarshal(data, &entry); err != nil {
		return Row{Problem: "it is no JSON object of caller, callee and count"}
	}
	return newRow(entry.Caller, entry.Callee, entry.Count.String())
}

// layout says where a line's fields stand. count is -1 if there is none, and comma 0 if each line shows its own.
type layout struct {
	caller, callee, count, width int
	comma                        rune
}

func parseHeading(line string) (layout, bool) {
	if line = strings.ToLower(line); !strings.Contains(line, "callee") {
		return layout{}, false
	}
	for _, comma := range []rune{0, ';'} {
		names := split(line, comma)
		l := layout{slices.Index(names, "caller"), slices.Index(names, "callee"), slices.Index(names, "count"), len(names), comma}
		if l.caller == 0 && l.callee == 1 && l.count < 0 && l.width <= 3 {
			l.count, l.width = 2, 3 // whatever it is called
		}
		if l.caller >= 0 && l.callee >= 0 {
			return l, true
		}
	}
	return layout{}, false
}

// split returns the fields of a line, or nil if its quotes are wrong.
func split(line string, comma rune) []string {
	if comma == 0 && strings.Contains(line, "\t") {
		comma = '\t'
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.TrimLeadingSpace = cmp.Or(comma, ','), comma != '\t'
	fields, err := reader.Read()
	if err != nil {
		return nil
	}
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	return fields
}

func (l layout) parse(line string) Row {
	if strings.HasPrefix(line, "{") {
		return parseObject([]byte(line))
	}
	fields := split(line, l.comma)
	if len(fields) <= max(l.caller, l.callee) || len(fields) > l.width {
		return Row{Problem: "it is not caller, callee and count; quote a name that holds a comma"}
	}
	count := ""
	if l.count >= 0 && l.count < len(fields) {
		count = fields[l.count]
	}
	return newRow(fields[l.caller], fields[l.callee], count)
}

func newRow(caller, callee, count string) Row {
	row := Row{Caller: strings.TrimSpace(caller), Callee: strings.TrimSpace(callee)}
	var err error
	row.Count, err = strconv.ParseInt(cmp.Or(strings.TrimSpace(count), "1"), 10, 64)
	switch {
	case row.Caller == "" || row.Callee == "":
		row.Problem = "it lacks a caller or a callee"
	case err != nil || row.Count < 1 || row.Count > maxCount:
		row.Problem = "its count is no whole number from 1 to 2^53"
	}
	return row
}
