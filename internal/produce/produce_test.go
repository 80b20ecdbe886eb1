package produce

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/filestamp"
	"github.com/texkiln/texkiln/internal/ledger"
)

// A trial is a folder in which "in" is made into "out".
type trial struct {
	*testing.T
	conversions int
	// meanwhile, if not nil, is called once, after the input has been read.
	meanwhile func()
}

func start(t *testing.T) *trial {
	t.Chdir(t.TempDir())
	tr := &trial{T: t}
	tr.write("in", "one")
	return tr
}

func (t *trial) must(err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func (t *trial) write(path, text string) { t.must(os.WriteFile(path, []byte(text), 0o666)) }

func (t *trial) read(path string) string {
	data, err := os.ReadFile(path)
	t.must(err)
	return string(data)
}

// settle waits until a file's stamp can be trusted.
func (t *trial) settle(path string) {
	for stamp, _ := filestamp.Of(path); !stamp.SettledAt(time.Now()); {
		time.Sleep(time.Millisecond)
	}
}

// do makes an output that is the recipe followed by the input.
func (t *trial) do(r *trialRun) (status Status, err error) {
	plan := batch.Finder{}.Search(t.Context(), []string{"in"})
	r.Begin(t.Context(), plan)
	plan.Jobs[0].Output, plan.Jobs[0].Recipe = "out", r.Recipe
	t.must(errors.Join(plan.Check()...))
	r.Do(t.Context(), plan.Jobs[0], func() (func(io.Writer) error, error) {
		t.conversions++
		text := r.Recipe + t.read("in")
		if meddle := t.meanwhile; meddle != nil {
			t.meanwhile = nil
			meddle()
		}
		return func(w io.Writer) error { _, err := io.WriteString(w, text); return err }, nil
	}, func(s Status, e error) { status, err = s, e })
	t.must(errors.Join(r.Finish(t.Context())...))
	return status, err
}

// expect checks a run's status, how often it converted, and what the output then holds.
func (t *trial) expect(r *trialRun, want Status, conversions int, text string) {
	t.Helper()
	t.conversions = 0
	status, err := t.do(r)
	if got := t.read("out"); status != want || t.conversions != conversions || got != text {
		t.Errorf("status %d (%v), %d conversions, %.20q; want %d, %d, %.20q", status, err, t.conversions, got, want, conversions, text)
	}
	if left, _ := filepath.Glob("*.tmp"); len(left) > 0 {
		t.Errorf("%s is left", left)
	}
}

// A trialRun is a run, and the recipe of its one job.
type trialRun struct {
	Run
	Recipe string
}

func update(recipe string) *trialRun { return &trialRun{Run{Update: true}, recipe} }

func (t *trial) entries() []ledger.Entry { return ledger.Open(".", "").Entries(t.Context(), "out") }

func TestWhatMakesAnOutputStale(tt *testing.T) {
	t := start(tt)
	t.expect(update("a"), Converted, 1, "aone")
	t.expect(update("a"), Current, 0, "aone")
	t.write("in", "one")
	t.write("out", "aone")
	t.expect(update("a"), Current, 0, "aone")
	t.write("in", "two")
	t.expect(update("a"), Converted, 1, "atwo")
	t.expect(update("b"), Converted, 1, "btwo")
	t.expect(&trialRun{Run{Update: true, Program: "next"}, "b"}, Converted, 1, "btwo")
	t.expect(&trialRun{Run{Update: true, Program: "next"}, "b"}, Current, 0, "btwo")
}

// The hash of no bytes is the first of BLAKE3's published test vectors.
func TestHashesAreBLAKE3(tt *testing.T) {
	t := start(tt)
	t.write("in", "")
	t.expect(update(""), Converted, 1, "")
	e := t.entries()[0]
	for _, hash := range []ledger.Hash{e.Output.Hash, e.Inputs[0].Hash} {
		if got := hex.EncodeToString(hash[:]); got != "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262" {
			t.Error(got)
		}
	}
}

// A file that is not read cannot be found to differ from a false hash.
func TestStampsSaveReading(tt *testing.T) {
	t := start(tt)
	t.expect(update("a"), Converted, 1, "aone")
	t.write("in", "one")
	t.settle("in")
	t.expect(update("a"), Current, 0, "aone")
	e := t.entries()[0]
	e.Inputs[0].Hash[0]++
	e.Output.Hash[0]++
	t.must(ledger.Open(".", "").Hold(t.Context(), func(turn ledger.Turn) error { turn.Add(e); return nil }))
	before := t.read(ledger.Name)
	if t.expect(update("a"), Current, 0, "aone"); t.read(ledger.Name) != before {
		t.Error("a run with nothing to do wrote to the record")
	}
	// But no stamp is enough to replace a file.
	t.expect(update("b"), Failed, 1, "aone")
}

func TestAnInputSavedDuringTheRun(tt *testing.T) {
	for _, settled := range []bool{false, true} {
		for _, first := range []*trialRun{update("a"), {Recipe: "a"}} {
			t := start(tt)
			if settled {
				t.settle("in")
			}
			t.meanwhile = func() { t.write("in", "two") }
			t.expect(first, Converted, 1, "aone")
			t.expect(update("a"), Converted, 1, "atwo")
		}
	}
}

func TestALargeInputOfAPlainRun(tt *testing.T) {
	t := start(tt)
	large := strings.Repeat("x", 8*alwaysHashed)
	t.write("in", large)
	t.settle("in")
	t.expect(&trialRun{}, Converted, 1, large)
	t.expect(update(""), Current, 0, large)
	t.write("in", large)
	before, _ := filestamp.Of("out")
	if status, err := t.do(update("")); status != Current || !stillHas("out", before) {
		t.Errorf("status %d (%v), or the output was touched", status, err)
	}
	t.expect(update(""), Current, 0, large)
	t.write("in", large[1:]+"y")
	t.expect(update(""), Converted, 1, large[1:]+"y")
}

func TestTheOutputIsCheckedAgainBeforeTheRename(tt *testing.T) {
	t := start(tt)
	for _, r := range []*trialRun{{}, update("a")} {
		t.meanwhile = func() { t.write("out", "mine") }
		t.expect(r, Failed, 1, "mine")
		t.must(os.Remove("out"))
	}
	t.expect(update("a"), Converted, 1, "aone")
	t.meanwhile = func() { t.write("out", "mine") }
	t.expect(update("b"), Failed, 1, "mine")
}

func TestAKillOnEitherSideOfTheRename(tt *testing.T) {
	for _, left := range []string{"aone", "bone"} {
		t := start(tt)
		t.expect(update("a"), Converted, 1, "aone")
		t.expect(update("b"), Converted, 1, "bone")
		record := t.read(ledger.Name)
		t.must(os.Truncate(ledger.Name, int64(strings.LastIndexByte(record, '\n'))))
		t.write("out", left)
		t.expect(update("c"), Converted, 1, "cone")
	}
}

func TestForceGivesTheSameBytesANewTime(tt *testing.T) {
	t := start(tt)
	t.write("out", "aone")
	t.must(os.Chtimes("out", time.Time{}, time.Unix(1e9, 0)))
	t.expect(&trialRun{Run{Force: true}, "a"}, Converted, 1, "aone")
	in, _ := filestamp.Of("in")
	if out, _ := filestamp.Of("out"); out.Modified < in.Modified {
		t.Error("the output is older than its input")
	}
	t.expect(update("a"), Current, 0, "aone")
}

func TestRunsAtOnceWithOtherRecipes(tt *testing.T) {
	t := start(tt)
	var runs sync.WaitGroup
	for i := range 4 {
		runs.Go(func() {
			for round := range 15 {
				_, err := (&trial{T: tt}).do(update(fmt.Sprint(i, round%2)))
				t.must(err)
			}
		})
	}
	runs.Wait()
	last := t.read("out")
	t.expect(update(strings.TrimSuffix(last, "one")), Current, 0, last)
}
