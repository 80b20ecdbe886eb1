package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln/internal/option"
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

// choiceFlag declares a flag that takes one of some names. Its usage has a %s for them.
func choiceFlag[T ~uint8](cmd *cobra.Command, into *T, name, usage string, names option.Names) {
	parsedFlag(cmd, into, name, fmt.Sprintf(usage, option.OneOf(names.Words())), func(text string) (T, error) {
		at, err := names.Index(text)
		return T(at), err
	}, names.Words()...)
}

var natural = option.Between(0, math.MaxInt32)

// declaredFlags declares a flag for each option of a T that has help, or for those
// with some keys. edit applies a change to the T.
func declaredFlags[T any](cmd *cobra.Command, edit func(change func(*T) error) error, keys ...string) {
	table := option.Of[T]()
	for i := range table {
		o := &table[i]
		if o.Help == "" || keys != nil && !slices.Contains(keys, o.Key) {
			continue
		}
		set := func(text string) error { return edit(func(in *T) error { return o.Set(in, text) }) }
		if o.Switch {
			cmd.Flags().BoolFuncP(o.Key, o.Short, o.Help, set)
			continue
		}
		funcFlag(cmd, o.Key+","+o.Short, o.Help, set, o.Words...)
		cmd.Flags().Lookup(o.Key).NoOptDefVal = o.Bare
	}
}

// inPlace is the edit of [declaredFlags] for a T that is at hand.
func inPlace[T any](in *T) func(func(*T) error) error {
	return func(change func(*T) error) error { return change(in) }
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
