package traces

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"regexp"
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
// which may stand in a list, alone or under "traces". A missing count is 1.
func Parse(input string) ([]Row, error) {
	if len(input) > MaxBytes {
		return nil, failure.New(failure.TooLarge, "traces may hold %d MB at a time", MaxBytes>>20)
	}
	input = strings.TrimPrefix(input, "\ufeff")
	if list := regexp.MustCompile(`^\s*(\{\s*"traces"\s*:\s*)?\[`).FindString(input); list != "" {
		return parseList(input, len(list)-1)
	}
	var rows []Row
	for i, line := range strings.Split(input, "\n") {
		line = strings.Trim(line, " \r")
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "# ") {
			continue
		}
		row := parseLine(line)
		if isHeading := len(rows) == 0 && strings.EqualFold(row.Caller+" "+row.Callee, "caller callee"); !isHeading {
			row.Line = i + 1
			rows = append(rows, row)
		}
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

func parseLine(line string) Row {
	if strings.HasPrefix(line, "{") {
		return parseObject([]byte(line))
	}
	reader := csv.NewReader(strings.NewReader(line))
	if reader.TrimLeadingSpace = !strings.Contains(line, "\t"); !reader.TrimLeadingSpace {
		reader.Comma = '\t'
	}
	fields, err := reader.Read()
	if err != nil && !errors.Is(err, io.EOF) || len(fields) < 2 || len(fields) > 3 {
		return Row{Problem: "it is not caller, callee and count; quote a name that holds a comma"}
	}
	fields = append(fields, "")
	return newRow(fields[0], fields[1], fields[2])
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
