// Package option reads the declarations of options from the tags of a struct. An
// option's flag, key, help, range and text all follow from its one field:
//
//	Width int `option:"width,w" help:"width in 'TEXELS'"`
//
// These tags may stand on a field:
//
//	option  its key, and perhaps a letter for a short flag. "-" leaves it out
//	help    a line, with the value's name in single quotes, and %s for any choices.
//	        An option with no help has no flag
//	range   the least and the greatest number
//	form    how a number is spelled: "color" for AARRGGBB, or "bytes" for 64M
//	letters those that a byte may be
//	bare    the value of a flag that is given without one
//
// A struct within the struct adds its own options. A pointer to one is also a
// switch, which setting any of those turns on.
package option

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// An Enum is a number whose values have names.
type Enum interface {
	// Names lists them by value. An empty one cannot be asked for.
	Names() []string
}

// A Special is a struct with options whose text says more than their field's type does.
type Special interface {
	// SetSpecial sets one of those, or reports that the key is not one.
	SetSpecial(key, text string) (special bool, err error)
}

// An Option is one field of a T.
type Option[T any] struct {
	Key, Short, Help, Bare string
	// Words are all the values that it takes, or nil if they cannot be listed.
	Words []string
	// Switch says that it is on or off.
	Switch bool

	path []int
	spelling
}

// A Table lists the options of a T, in the order of their declarations.
type Table[T any] []Option[T]

// Of reads the options of a struct. It panics if a field has no option tag, so that
// none can be left out of a hash by mistake, or if it could not be set.
func Of[T any]() Table[T] {
	holder := reflect.TypeFor[T]()
	known, _ := tables.Load(holder)
	table, ok := known.(Table[T])
	if !ok {
		table = make(Table[T], 0, holder.NumField()+8).add(holder, nil)
		tables.Store(holder, table)
	}
	return table
}

// tables holds the Table of each type that has been read.
var tables sync.Map

func (t Table[T]) add(holder reflect.Type, path []int) Table[T] {
	for i := range holder.NumField() {
		field, path := holder.Field(i), append(slices.Clip(path), i)
		name := field.Tag.Get("option")
		switch {
		case name == "-":
		case field.Type.Kind() == reflect.Struct:
			t = t.add(field.Type, path)
		case name == "":
			panic(fmt.Sprintf("option: %v.%s has no option tag", holder, field.Name))
		case field.Type.Kind() == reflect.Pointer:
			t = append(t, declared[T](field, path)).add(field.Type.Elem(), path)
		default:
			t = append(t, declared[T](field, path))
		}
	}
	return t
}

func declared[T any](field reflect.StructField, path []int) Option[T] {
	tag, kind := field.Tag, field.Type.Kind()
	o := Option[T]{Bare: tag.Get("bare"), Switch: kind == reflect.Bool || kind == reflect.Pointer, path: path}
	o.Key, o.Short, _ = strings.Cut(tag.Get("option"), ",")
	o.form, o.letters, o.most = tag.Get("form"), tag.Get("letters"), math.MaxFloat32
	if bounds := tag.Get("range"); bounds != "" {
		least, most, _ := strings.Cut(bounds, " ")
		var errs [2]error
		o.least, errs[0] = ParseNumber(least)
		if o.most, errs[1] = ParseNumber(most); errs != [2]error{} {
			panic(fmt.Sprintf("option: the range of %s is not two numbers", field.Name))
		}
	}
	if enum, ok := reflect.TypeAssert[Enum](reflect.Zero(field.Type)); ok {
		o.names = enum.Names()
		o.Words = o.names.Words()
	} else if o.letters != "" {
		o.Words = strings.Split(o.letters, "")
	}
	if !o.knows(field.Type) {
		panic(fmt.Sprintf("option: %s is a %v, which has no spelling", field.Name, field.Type))
	}
	o.Help = strings.Replace(tag.Get("help"), "%s", OneOf(o.Words), 1)
	if before, name, ok := cutName(o.Help); ok {
		o.Help = before + "`" + name + "`" + o.Help[len(before)+len(name)+2:]
	}
	return o
}

// cutName finds the name of a value in a line of help: capitals in single quotes.
func cutName(help string) (before, name string, found bool) {
	parts := strings.Split(help, "'")
	for i := 1; i < len(parts)-1; i++ {
		if name := parts[i]; name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
			return strings.Join(parts[:i], "'"), name, true
		}
	}
	return "", "", false
}

// field returns the option's value, unless it is behind a nil pointer.
func (o *Option[T]) field(in *T) (reflect.Value, bool) {
	v, err := reflect.ValueOf(in).Elem().FieldByIndexErr(o.path)
	return v, err == nil
}

// Set gives the option the value that a text spells.
func (o *Option[T]) Set(in *T, text string) error {
	if _, reachable := o.field(in); o.Switch && !reachable {
		if on, err := ParseSwitch(text); !on {
			return err // turning off a switch inside a nil struct must not create the struct
		}
	}
	holder := reflect.ValueOf(in).Elem()
	for _, i := range o.path[:len(o.path)-1] {
		if holder = holder.Field(i); holder.Kind() == reflect.Pointer {
			turn(holder, true)
			holder = holder.Elem()
		}
	}
	if s, ok := reflect.TypeAssert[Special](holder.Addr()); ok {
		if special, err := s.SetSpecial(o.Key, text); special {
			return err
		}
	}
	return o.parse(holder.Field(o.path[len(o.path)-1]), text)
}

// Set gives the option that has a key the value that a text spells.
func (t Table[T]) Set(in *T, key, text string) error {
	at := slices.IndexFunc(t, func(o Option[T]) bool { return o.Key == key })
	if at < 0 {
		return fmt.Errorf("there is no option %q", key)
	}
	if err := t[at].Set(in, text); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

// Check reports an option that is outside its range, or is none of its constants.
func (t Table[T]) Check(in *T) error {
	for i := range t {
		if v, ok := t[i].field(in); ok && !v.IsZero() {
			if err := t[i].check(v); err != nil {
				return fmt.Errorf("%s %w", t[i].Key, err)
			}
		}
	}
	return nil
}

// Text has a line such as `width = "256"` for each option that is not zero.
func (t Table[T]) Text(in *T) string {
	var text strings.Builder
	for i := range t {
		if v, ok := t[i].field(in); ok && !v.IsZero() {
			fmt.Fprintf(&text, "%s = %q\n", t[i].Key, t[i].format(v))
		}
	}
	return text.String()
}

// Parse sets the options that a [Table.Text] lists. A value may go without its quotes.
func (t Table[T]) Parse(in *T, text string) error {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		key, value, found := strings.Cut(line, "=")
		if !found {
			return fmt.Errorf("%q is not of the form key = value", strings.TrimSpace(line))
		}
		value = strings.TrimSpace(value)
		if unquoted, err := strconv.Unquote(value); err == nil {
			value = unquoted
		}
		if err := t.Set(in, strings.TrimSpace(key), value); err != nil {
			return err
		}
	}
	return nil
}
