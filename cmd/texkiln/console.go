package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A console is the only way to the user. It prints whole lines, from any
// goroutine, with nothing in them that a terminal would obey.
type console struct {
	in       io.Reader
	out, err io.Writer

	// started says that the command line was accepted.
	started bool
	// outTaken says that standard output carries a file, so results go to standard error.
	outTaken bool

	// guarding ends when Ctrl-C can no longer leave a temporary file behind.
	guarding sync.WaitGroup

	mu        sync.Mutex
	bar       *progressbar.ProgressBar
	wroteJSON bool
	lost      error // the failure to print a result
}

// resultf prints a line of results.
func (c *console) resultf(format string, args ...any) {
	c.print(!c.outTaken, printable(fmt.Sprintf(format, args...)))
}

// notef prints a line of progress or a warning.
func (c *console) notef(format string, args ...any) {
	c.print(false, printable(fmt.Sprintf(format, args...)))
}

func (c *console) fail(err error) { c.notef("texkiln: %v", err) }

func (c *console) warn(path, text string) { c.notef("texkiln: warning: %s: %s", path, text) }

// A record is what --json prints.
type record interface {
	bufferRecord | compareRecord | convertRecord | d3dxRecord | deviceRecord | infoRecord | map[string]string
}

// printJSON prints an object as a line of results.
func printJSON[R record](c *console, object R) {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		panic(err) // every object is one of ours, and holds no NaN
	}
	c.print(!c.outTaken, printable(strings.TrimSuffix(line.String(), "\n")))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wroteJSON = true
}

func (c *console) print(result bool, line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear()
		defer func() { _ = c.bar.RenderBlank() }()
	}
	if !result {
		_, _ = io.WriteString(c.err, line+"\n") // there is nowhere left to complain
	} else if _, err := io.WriteString(c.out, line+"\n"); err != nil {
		c.lost = err
	}
}

// printable spells out control characters and stray bytes. JSON stays JSON.
func printable(text string) string {
	var b strings.Builder
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)):
			fmt.Fprintf(&b, `\x%02x`, text[i])
		case unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

const barDelay = 200 * time.Millisecond

// progress shows a bar, if standard error is a terminal and the work takes long
// enough for anyone to see it. Calling end takes the bar away.
func (c *console) progress(total int64) (advance func(int64), end func()) {
	if !isTerminal(c.err) {
		return func(int64) {}, func() {}
	}
	var done int64
	due := time.Now().Add(barDelay)
	advance = func(n int64) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if done += n; time.Now().Before(due) {
			return
		}
		due = time.Now().Add(barDelay / 4)
		if c.bar == nil {
			c.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(c.err), progressbar.OptionClearOnFinish())
		}
		_ = c.bar.Set64(done)
	}
	return advance, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.bar != nil {
			_ = c.bar.Clear()
			c.bar = nil
		}
	}
}

// count returns a text such as "1 file" or "2 files".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
