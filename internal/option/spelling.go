package option

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A spelling is the way between a field's values and text.
type spelling struct {
	names         Names
	letters, form string
	least, most   float64
}

// knows reports whether the spelling fits a type.
func (s *spelling) knows(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Bool, reflect.Pointer, reflect.String, reflect.Int, reflect.Int64, reflect.Float64:
		return true
	}
	// A type that prints itself, such as a format, is read by its struct's SetSpecial.
	return s.names != nil || s.letters != "" || s.form == "color" || t.Implements(reflect.TypeFor[fmt.Stringer]())
}

func (s *spelling) parse(into reflect.Value, text string) error {
	switch kind := into.Kind(); {
	case s.names != nil:
		at, err := s.names.Index(text)
		into.SetUint(uint64(at))
		return err
	case s.letters != "":
		at, err := Names(strings.Split(s.letters, "")).Index(text)
		into.SetUint(uint64(s.letters[at]))
		return err
	case s.form == "color":
		color, err := ParseColor(text)
		into.SetUint(uint64(color))
		return err
	case s.form == "bytes":
		n, err := ParseBytes(text)
		into.SetInt(n)
		return err
	case kind == reflect.Bool, kind == reflect.Pointer:
		on, err := ParseSwitch(text)
		turn(into, on)
		return err
	case kind == reflect.Float64:
		x, err := ParseNumber(text)
		into.SetFloat(x)
		return err
	case kind == reflect.String:
		into.SetString(text)
		return nil
	}
	n, err := Between(int(s.least), int(min(s.most, math.MaxInt32)))(text)
	into.SetInt(int64(n))
	return err
}

func (s *spelling) format(v reflect.Value) string {
	switch {
	case s.names != nil:
		return s.names.Of(uint8(v.Uint()))
	case s.letters != "":
		return string(rune(v.Uint()))
	case s.form == "color":
		return fmt.Sprintf("%08X", v.Uint())
	case v.Kind() == reflect.Pointer:
		return "true"
	}
	return fmt.Sprint(v)
}

// check judges a value that is not zero.
func (s *spelling) check(v reflect.Value) error {
	var number float64
	switch {
	case s.names != nil && v.Uint() >= uint64(len(s.names)), s.letters != "" && !strings.ContainsRune(s.letters, rune(v.Uint())):
		return fmt.Errorf("is %d, which is not one of its constants", v.Uint())
	case v.CanInt():
		number = float64(v.Int())
	case v.CanFloat():
		number = v.Float()
	default:
		return nil
	}
	switch {
	case number >= s.least && number <= s.most:
		return nil
	case s.most == math.MaxFloat32:
		return fmt.Errorf("is %v, which is negative or not a finite number", v)
	}
	return fmt.Errorf("is %v, which is outside %v to %v", v, s.least, s.most)
}

// ParseSwitch reads true or false.
func ParseSwitch(text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("%q is not true or false", text)
	}
	return on, nil
}

// turn sets a bool, or a pointer to a struct. One that is on already keeps its struct.
func turn(v reflect.Value, on bool) {
	switch {
	case !on:
		v.SetZero()
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.IsNil():
		v.Set(reflect.New(v.Type().Elem()))
	}
}

// Names are those of a type's constants, by value. An empty one cannot be asked for.
type Names []string

// Words returns the names that can be asked for.
func (n Names) Words() []string {
	return slices.DeleteFunc(slices.Clone(n), func(name string) bool { return name == "" })
}

// Index returns the value that has a name, in any case and either spelling of "colour".
func (n Names) Index(text string) (int, error) {
	at := slices.Index(n, strings.ReplaceAll(strings.ToLower(text), "colour", "color"))
	if at < 0 || text == "" {
		return 0, fmt.Errorf("%q is not %s", text, OneOf(n.Words()))
	}
	return at, nil
}

// Of returns the name of a value, or its number if it has none.
func (n Names) Of(value uint8) string {
	if int(value) >= len(n) || n[value] == "" {
		return strconv.Itoa(int(value))
	}
	return n[value]
}

// OneOf joins words as "a, b or c".
func OneOf(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// Between returns a parser of whole numbers in a range.
func Between(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		return n, nil
	}
}

// ParseNumber reads a number that may have a fraction.
func ParseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return x, nil
}

// ParseColor reads AARRGGBB, or RRGGBB for an opaque colour.
func ParseColor(text string) (uint32, error) {
	digits := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(text), "0x"), "#")
	key, err := strconv.ParseUint(digits, 16, 32)
	switch {
	case err != nil || len(digits) != 6 && len(digits) != 8 && key != 0:
		return 0, fmt.Errorf("%q is not a colour in hexadecimal, as AARRGGBB or RRGGBB", text)
	case len(digits) == 6:
		key |= 0xFF000000
	}
	return uint32(key), nil
}

// ParseBytes reads a number, which may end in K, M, G or T for a power of 1024.
func ParseBytes(text string) (int64, error) {
	digits, shift := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I"), 0
	for i, unit := range [...]string{"K", "M", "G", "T"} {
		if rest, ok := strings.CutSuffix(digits, unit); ok && shift == 0 {
			digits, shift = rest, 10*(i+1)
		}
	}
	n, err := strconv.ParseUint(digits, 10, 63-shift)
	if err != nil {
		return 0, fmt.Errorf("%q is not a size such as 4096, 64M or 16G", text)
	}
	return int64(n) << shift, nil
}
