package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// mustEncode returns v as JSON without HTML escapes, so that source code stays
// literal. A value that cannot be encoded is a bug, which Host.Call contains.
func mustEncode(v any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(fmt.Errorf("encoding %T: %w", v, err))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// object is a JSON object that keeps its keys in order.
type object []member

type member struct {
	key   string
	value json.RawMessage
}

// parseObject splits an encoded object into its members.
func parseObject(data []byte) object {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil
	}
	var o object
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		o = append(o, member{key.(string), value})
	}
	return o
}

// add appends a member unless the key is taken.
func (o *object) add(key string, value []byte) {
	if !slices.ContainsFunc(*o, func(m member) bool { return m.key == key }) {
		*o = append(*o, member{key, value})
	}
}

// MarshalJSON implements json.Marshaler.
func (o object) MarshalJSON() ([]byte, error) { return o.encode(), nil }

func (o object) encode() []byte {
	out := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, mustEncode(m.key)...), ':'), m.value...)
	}
	return append(out, '}')
}

// masker hides the secrets in a string.
type masker func(string) string

// encodeResult returns v as JSON with its strings masked and its nil lists as
// []. An object in which something was masked gains "masked": true.
func encodeResult(v any, mask masker) []byte {
	if v == nil {
		return []byte("null")
	}
	c := cleaner{mask: mask}
	data := mustEncode(c.copy(reflect.ValueOf(v)).Interface())
	if c.masked && data[0] == '{' {
		o := parseObject(data)
		o.add("masked", []byte("true"))
		return o.encode()
	}
	return data
}

// cleaner copies a result, since the original may be shared with a cache.
type cleaner struct {
	mask   masker
	masked bool
}

func (c *cleaner) copy(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	c.clean(out)
	return out
}

// clean replaces what the addressable v refers to with cleaned copies.
func (c *cleaner) clean(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if shown := c.mask(v.String()); shown != v.String() {
			v.SetString(shown)
			c.masked = true
		}
	case reflect.Struct:
		for i := range v.NumField() {
			info, field := v.Type().Field(i), v.Field(i)
			tag := info.Tag.Get("json")
			visible := info.IsExported() || info.Anonymous && field.Kind() == reflect.Struct
			omitted := tag == "-" || strings.Contains(tag, ",omit") && field.IsZero()
			if visible && !omitted {
				c.clean(field)
			}
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return
		}
		out := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(out, v)
		for i := range out.Len() {
			c.clean(out.Index(i))
		}
		v.Set(out)
	case reflect.Map:
		out := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			out.SetMapIndex(key, c.copy(value))
		}
		v.Set(out)
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(c.copy(v.Elem()).Addr())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(c.copy(v.Elem()))
		}
	}
}
