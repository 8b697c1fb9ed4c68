package tools

import "tenon/internal/failure"

// Reply is a tool's result: a head that every page shows, and sections that
// are paged to the budget in order.
type Reply struct {
	// Data is a struct whose JSON keys open the reply. They win over the keys
	// that the layer adds.
	Data any
	// Text renders Data.
	Text     func(*Writer)
	Sections []Section
	// Next is a call worth making next. It is dropped if its tool is hidden.
	Next *failure.Action
	// Repeatable says that running this call again changes nothing, so a cut
	// reply may offer a cursor. A tool that only Reads need not set it.
	Repeatable bool
	// Failed makes the command line exit with status 1, as for failing tests.
	// The reply is still a result, not an error.
	Failed bool
}

// Paged is a reply that holds only sections.
func Paged(sections ...Section) *Reply { return &Reply{Sections: sections} }

// Then sets the next call and returns r.
func (r *Reply) Then(tool string, args map[string]any) *Reply {
	r.Next = &failure.Action{Tool: tool, Args: args}
	return r
}

// Section is a list or a long text under one JSON key. The length of a reply's
// only list is "total"; several lists each get "<key>_total" when cut.
//
// A cursor stays valid only while the items before it come out the same, so
// their order must be stable and they must not hold the time of the call.
type Section struct {
	key    string
	count  int
	item   func(i int) (Divisible, error)
	empty  string
	atMost int
	// block marks a single item whose value is the key's value, not an array's entry.
	block bool
	// heading marks a block that only introduces others, and is not counted as shown or left out.
	heading bool
}

// Divisible is an item that may be shown a few parts at a time, such as lines.
// It is divided only when it cannot fit on a page of its own.
type Divisible struct {
	// Parts is at least 1, and each part should be small beside a budget.
	Parts int
	// Slice returns the JSON value and the text of the parts [from, to).
	Slice func(from, to int) (any, func(*Writer))
}

// List is a section of items, which text renders one at a time. Keep items
// small (see [Clip]): an item is shown whole even if it exceeds the budget.
func List[T any](key string, items []T, text func(*Writer, T)) Section {
	return LazyList(key, len(items), func(i int) (T, error) { return items[i], nil }, text)
}

// LazyList is a [List] whose items are computed only up to the end of the page.
func LazyList[T any](key string, count int, item func(i int) (T, error), text func(*Writer, T)) Section {
	return DivisibleList(key, count, func(i int) (Divisible, error) {
		value, err := item(i)
		return Whole(value, text), err
	})
}

// DivisibleList is a [LazyList] of items that may each exceed a page.
func DivisibleList(key string, count int, item func(i int) (Divisible, error)) Section {
	return Section{key: key, count: count, item: item}
}

// Whole is an item that is never divided.
func Whole[T any](value T, text func(*Writer, T)) Divisible {
	return Divisible{Parts: 1, Slice: func(int, int) (any, func(*Writer)) {
		return value, func(w *Writer) { text(w, value) }
	}}
}

// Block is a section of verbatim text, such as a diff, paged by lines. Its JSON
// value is a string.
func (c *Call) Block(key, content string) Section {
	content = c.Mask(content) // whole, since a page may end inside a secret
	cuts := cutPoints(content)
	whole := Divisible{Parts: len(cuts) - 1, Slice: func(from, to int) (any, func(*Writer)) {
		part := content[cuts[from]:cuts[to]]
		return part, func(w *Writer) { w.Verbatim(part) }
	}}
	return Section{key: key, count: 1, block: true, item: func(int) (Divisible, error) { return whole, nil }}
}

// AtMost ends a page after n of the list's items, unless the caller set a budget.
func (s Section) AtMost(n int) Section {
	s.atMost = n
	return s
}

// OrElse sets the line that stands in the text format for an empty list.
func (s Section) OrElse(line string) Section {
	s.empty = line
	return s
}
