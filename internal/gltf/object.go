package gltf

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
)

// An object is one of the model's JSON objects. The values that are not set keep
// their text, so numbers keep their digits and unknown extensions all that they hold.
type object map[string]json.RawMessage

// A value is what the code reads from an object, or writes to one.
type value interface {
	int | float64 | string | object | []object | []string
}

// get returns a key's value, and whether it is there with that type.
func get[T value](o object, key string) (v T, ok bool) {
	raw := o[key]
	if raw == nil || string(raw) == "null" {
		return v, false
	}
	return v, json.Unmarshal(raw, &v) == nil
}

// number returns a key's whole number, and whether it has one. JSON does not tell 3 from 3.0.
func number(o object, key string) (int, bool) {
	n, ok := get[float64](o, key)
	return int(max(min(n, math.MaxInt32), -1)), ok
}

// index returns a key's number, and whether that is the place of one of so many things.
func index(o object, key string, count int) (int, bool) {
	n, ok := number(o, key)
	return n, ok && n >= 0 && n < count
}

// field is [get] where a missing value counts as zero.
func field[T value](o object, key string) T {
	v, _ := get[T](o, key)
	return v
}

func set[T value](o object, key string, v T) { o[key] = marshal(v) }

func marshal[T value](v T) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // all of it has been parsed before
	return bytes.TrimSpace(text.Bytes())
}

// objects returns an array of objects, in which none is nil.
func objects(o object, key string) []object {
	list := field[[]object](o, key)
	for i := range list {
		if list[i] == nil {
			list[i] = object{}
		}
	}
	return list
}

// list adds a name to an array of names, or takes it out.
func list(o object, key, name string, listed bool) {
	names := field[[]string](o, key)
	if !listed {
		names = slices.DeleteFunc(names, func(n string) bool { return n == name })
	} else if !slices.Contains(names, name) {
		names = append(names, name)
	}
	if set(o, key, names); len(names) == 0 {
		delete(o, key)
	}
}
