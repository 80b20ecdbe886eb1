package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/option"
)

// The exit codes.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

// errReported ends a command that has already said what failed.
var errReported = errors.New("failed")

// A usageError is a fault in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// run carries out a command line and returns its exit code.
func run(ctx context.Context, args []string, con *console) int {
	root := rootCommand(con, args)
	root.SetArgs(append([]string{}, args...))
	root.SetOut(con.out)
	root.SetErr(con.err)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		err = con.lost
	}

	code := exitFailed
	_, usage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errReported), errors.Is(con.lost, syscall.EPIPE): // a reader such as head has had enough
		return exitFailed
	case ctx.Err() != nil:
		err = errors.New("interrupted")
		con.fail(err)
	case usage || errors.Is(err, texkiln.ErrOptions) || !con.started:
		code = exitUsage
		con.fail(fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath()))
	default:
		con.fail(err)
	}
	if slices.Contains(args, "--json") && !con.wroteJSON {
		printJSON(con, map[string]string{"error": err.Error()})
	}
	return code
}

// commands lists the commands by name, in the order of the help.
var commands = [...]struct {
	name    string
	declare func(*console) *cobra.Command
}{
	{"convert", convertCommand}, {"build", buildCommand}, {"init", initCommand},
	{"info", infoCommand}, {"preview", previewCommand}, {"compare", compareCommand},
	{"assemble", assembleCommand}, {"extract", extractCommand}, {"ibl", iblCommand}, {"d3dx", d3dxCommand}, {"buffer", bufferCommand},
	{"devices", devicesCommand}, {"texconv", texconvCommand},
}

// rootCommand declares only the command that args name, if they name one: declaring
// all of their flags takes as long as converting a small file.
func rootCommand(con *console, args []string) *cobra.Command {
	var showVersion bool
	root := &cobra.Command{
		Use:   "texkiln",
		Short: "Turn image files into GPU textures, and see what is in them",
		Example: `  texkiln convert rock.png -f bc7        writes rock.dds, with every mip level
  texkiln convert art -o build/ -f auto  converts a whole tree
  texkiln preview rock.dds -o sheet.png  draws its levels and channels`,
		SilenceErrors: true, SilenceUsage: true, SuggestionsMinimumDistance: 2,
		// Cobra has checked flags and arguments by now, so a later error is not one of usage.
		PersistentPreRun: func(*cobra.Command, []string) { con.started = true },
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unknown command %q%s", args[0], didYouMean(cmd, args[0]))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !showVersion {
				return cmd.Help()
			}
			printVersion(con)
			return nil
		},
	}
	root.Flags().BoolVar(&showVersion, "version", false, "print the version and the CPU path")
	root.Flags().SetInterspersed(false) // a mistyped command is the fault, not its flags
	root.SetFlagErrorFunc(explainFlagError)
	needed := commands[:]
	for i, command := range commands {
		if len(args) > 0 && args[0] == command.name {
			needed = commands[i : i+1]
		}
	}
	for _, command := range needed {
		cmd := command.declare(con)
		cmd.Flags().SortFlags = false
		root.AddCommand(cmd)
	}
	return root
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s: %w", bad.GetFlag().Name, bad.Unwrap())
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	return fmt.Errorf("%w%s", err, suggest("--"+unknown.GetSpecifiedName(), names))
}

// suggest offers the names that are like a word. Cobra does that for commands only, so they pose as commands.
func suggest(typed string, names []string) string {
	parent := &cobra.Command{SuggestionsMinimumDistance: 2}
	for _, name := range names {
		parent.AddCommand(&cobra.Command{Use: name, Run: func(*cobra.Command, []string) {}})
	}
	return didYouMean(parent, typed)
}

func didYouMean(parent *cobra.Command, typed string) string {
	if names := parent.SuggestionsFor(typed); len(names) > 0 {
		return "; did you mean " + option.OneOf(names) + "?"
	}
	return ""
}
