package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// A setter is a flag's value that hands its text to a function.
type setter struct {
	set func(text string) error
}

func (s setter) Set(text string) error { return s.set(text) }
func (setter) String() string          { return "" }
func (setter) Type() string            { return "VALUE" }

// funcFlag declares a flag, named "long" or "long,s", with the words that a shell may complete.
func funcFlag(cmd *cobra.Command, name, usage string, set func(string) error, words ...string) {
	long, short, _ := strings.Cut(name, ",")
	cmd.Flags().VarP(setter{set}, long, short, usage)
	if len(words) > 0 {
		_ = cmd.RegisterFlagCompletionFunc(long, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flag is new
	}
}

// parsedFlag declares a flag whose text a function turns into a value.
func parsedFlag[T any](cmd *cobra.Command, into *T, name, usage string, parse func(string) (T, error), words ...string) {
	funcFlag(cmd, name, usage, func(text string) (err error) {
		*into, err = parse(text)
		return err
	}, words...)
}

// choices are the names of a type's constants, by value. An empty one cannot be asked for.
type choices []string

func (c choices) names() []string {
	return slices.DeleteFunc(slices.Clone(c), func(name string) bool { return name == "" })
}

func (c choices) index(text string) (int, error) {
	at := slices.Index(c, strings.ReplaceAll(strings.ToLower(text), "colour", "color"))
	if at < 0 || text == "" {
		return 0, fmt.Errorf("%q is not %s", text, oneOf(c.names()))
	}
	return at, nil
}

// choiceFlag declares a flag that takes one of some names. Its usage has a %s for them.
func choiceFlag[T ~uint8](cmd *cobra.Command, into *T, name, usage string, c choices) {
	parsedFlag(cmd, into, name, fmt.Sprintf(usage, oneOf(c.names())), func(text string) (T, error) {
		at, err := c.index(text)
		return T(at), err
	}, c.names()...)
}

// between returns a parser of whole numbers in a range.
func between(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		return n, nil
	}
}

var natural = between(0, math.MaxInt32)

// parseColorKey reads AARRGGBB, or RRGGBB for an opaque colour.
func parseColorKey(text string) (uint32, error) {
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

// parseBytes reads a number, which may end in K, M, G or T for a power of 1024.
func parseBytes(text string) (int64, error) {
	digits, shift := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I"), 0
	for i, unit := range [...]string{"K", "M", "G", "T"} {
		if rest, ok := strings.CutSuffix(digits, unit); ok && shift == 0 {
			digits, shift = rest, 10*(i+1)
		}
	}
	n, err := strconv.ParseUint(digits, 10, 63-shift)
	if err != nil {
		return 0, errors.New(strconv.Quote(text) + " is not a size such as 4096, 64M or 16G")
	}
	return int64(n) << shift, nil
}

// takes returns a check of the number of arguments. what names them, and a most of zero is any number.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most > 0 && len(args) > most {
			return fmt.Errorf("%s takes %s, but got %s", cmd.Name(), what, count(len(args), "argument"))
		}
		return nil
	}
}
