package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// node is the part of JSON Schema that wirebench writes. A union's variants arrive merged.
type node struct {
	Ref                  string `json:"$ref"`
	Type                 oneOrMany[string]
	Format               string
	Items                oneOrMany[*node]
	Properties           properties
	Required             []string
	ZeroIsAbsent         []string `json:"x-zeroIsAbsent"`
	AdditionalProperties *node
	Definitions          map[string]*node
}

// properties keeps the order of the messages' keys, which can change their compressed size by a third.
type properties struct {
	keys  []string
	nodes map[string]*node
}

func (p *properties) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &p.nodes); err != nil {
		return err
	}
	// The object is valid, so none of these steps can fail.
	decoder := json.NewDecoder(bytes.NewReader(data))
	for decoder.Token(); decoder.More(); decoder.Decode(new(json.RawMessage)) {
		key, _ := decoder.Token()
		p.keys = append(p.keys, key.(string))
	}
	return nil
}

type oneOrMany[T any] []T

func (list *oneOrMany[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]T)(list))
}

// By `format` where there is one, and otherwise by `type`.
var scalars = map[string]string{
	"boolean": "bool",
	"integer": "int",
	"int64":   "Int64",
	"uint64":  "Uint64",
	"number":  "float64",
	"string":  "string",
	"byte":    "[]byte",
}

// The keys that every library takes from a struct tag as they stand. Tags have no escapes.
var taggableKey = regexp.MustCompile(`^[\pL\d_$@#][\pL\d_$@#./-]*$`)

type structWriter struct {
	definitions map[string]*node
	// The type of each node or, until that is known, what a reference back to it gets.
	types   map[*node]string
	structs []string
	generic bool
}

func generateStructs(jsonSchemaPath string) (string, error) {
	var root node
	data, err := os.ReadFile(jsonSchemaPath)
	if err == nil {
		err = json.Unmarshal(data, &root)
	}
	w := structWriter{definitions: root.Definitions, types: map[*node]string{}}
	frame := w.typeOf(&root)
	head := fmt.Sprintf("package schema\n\ntype Frame = %s\n\nconst Typed = %t\n", frame, !w.generic)
	return head + strings.Join(w.structs, ""), err
}

func (w *structWriter) resolve(n *node) *node {
	if name, ok := strings.CutPrefix(n.Ref, "#/definitions/"); ok {
		return w.definitions[name]
	}
	return n
}

func nullable(n *node) bool {
	return len(n.Type) == 0 || slices.Contains(n.Type, "null")
}

func (w *structWriter) typeOf(n *node) string {
	n = w.resolve(n)
	name, known := w.types[n]
	if !known {
		w.types[n] = "any"
		name = w.nonNullType(n)
		w.types[n] = name
	}
	w.generic = w.generic || strings.HasSuffix(name, "any")
	// A slice, a map and `any` can be nil already.
	if nullable(n) && name != "any" && !strings.Contains(name, "[") {
		return "*" + name
	}
	return name
}

func (w *structWriter) nonNullType(n *node) string {
	kinds := slices.DeleteFunc(slices.Clone(n.Type), func(kind string) bool { return kind == "null" })
	switch {
	case slices.Equal(n.Type, []string{"null"}):
		return "struct{}"
	case len(kinds) != 1:
		return "any"
	case kinds[0] == "array":
		return "[]" + w.itemType(n.Items)
	case n.AdditionalProperties != nil:
		return "map[string]" + w.typeOf(n.AdditionalProperties)
	case kinds[0] == "object":
		return w.structType(n)
	}
	return scalars[cmp.Or(n.Format, kinds[0])]
}

// Go has no tuple, so one is a slice of a type that holds each of its items.
func (w *structWriter) itemType(items []*node) string {
	differs := func(item *node) bool { return !reflect.DeepEqual(item, items[0]) }
	needsMore := func(item *node) bool { return w.typeOf(item) != "int" && w.typeOf(item) != "float64" }
	switch {
	case len(items) > 0 && !slices.ContainsFunc(items, differs):
		return w.typeOf(items[0])
	case !slices.ContainsFunc(items, needsMore):
		return "float64"
	}
	return "any"
}

func (w *structWriter) structType(n *node) string {
	keys := n.Properties.keys
	for _, key := range keys {
		// A pointer cannot tell null from absent.
		ambiguous := !slices.Contains(n.Required, key) && nullable(w.resolve(n.Properties.nodes[key]))
		if ambiguous || !taggableKey.MatchString(key) {
			return "map[string]any"
		}
	}
	// Named first, since a struct may hold itself. No name comes from the messages.
	name := fmt.Sprintf("Object%d", len(w.types))
	w.types[n] = name
	var fields strings.Builder
	for index, key := range keys {
		fieldType, tag := w.typeOf(n.Properties.nodes[key]), key
		if !slices.Contains(n.Required, key) {
			tag += ",omitempty"
			if !slices.Contains(n.ZeroIsAbsent, key) {
				fieldType = "*" + fieldType
			}
		}
		fmt.Fprintf(&fields, "\tField%d %s `json:%q msgpack:%[3]q`\n", index+1, fieldType, tag)
	}
	w.structs = append(w.structs, fmt.Sprintf("\ntype %s struct {\n%s}\n", name, &fields))
	return name
}
