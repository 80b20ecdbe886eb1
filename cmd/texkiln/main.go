// Command texkiln turns image files into GPU textures, and shows what is in them.
// Run "texkiln help" for its commands. Under the name texconv, it takes texconv's flags.
package main

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

func main() {
	delayFirstCollection()
	args := os.Args[1:]
	if name := strings.ToLower(filepath.Base(os.Args[0])); strings.TrimSuffix(name, ".exe") == "texconv" {
		args = append([]string{"texconv"}, args...)
		cobra.MousetrapHelpText = "" // files may be dragged onto texconv in Explorer
	}
	con := &console{in: os.Stdin, out: os.Stdout, err: os.Stderr}
	ctx, exit := catchSignals(&con.guarding)
	exit(run(ctx, args, con))
}

// delayFirstCollection lets the heap reach 48 MiB, which most runs never do,
// before the collector takes a core from the work.
func delayFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(1200)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}

// Package syscall does not name these on every system.
const (
	hangUp     = syscall.Signal(1)
	brokenPipe = syscall.Signal(13)
)

// catchSignals returns a context that Ctrl-C ends, so that work can remove its
// temporary files, and the function that then ends the process. Catching takes
// as long as converting a small file, so it starts beside the work, and ends guarding.
func catchSignals(guarding *sync.WaitGroup) (ctx context.Context, exit func(code int)) {
	ctx, cancel := context.WithCancel(context.Background())
	finished := make(chan struct{})
	guarding.Add(1)
	go func() {
		signals := make(chan os.Signal, 1)
		for _, s := range [...]os.Signal{os.Interrupt, syscall.SIGTERM, hangUp, brokenPipe} {
			if !signal.Ignored(s) {
				signal.Notify(signals, s)
			}
		}
		guarding.Done()
		caught := <-signals
		signal.Reset(os.Interrupt, syscall.SIGTERM, hangUp) // a second one ends the process at once
		cancel()
		select {
		case <-finished:
		case <-time.After(5 * time.Second): // a read or write is stuck on a pipe
		}
		// Dying of the signal itself is what stops a shell's loop, or make.
		if self, err := os.FindProcess(os.Getpid()); err == nil && caught != brokenPipe && self.Signal(caught) == nil {
			time.Sleep(time.Second)
		}
		os.Exit(exitFailed)
	}()
	return ctx, func(code int) {
		if ctx.Err() == nil {
			os.Exit(code)
		}
		close(finished)
		select {}
	}
}
