package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/texkiln/texkiln/internal/filestamp"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

// add makes each entry's output, and records it in a run of its own.
func add(t *testing.T, dir string, entries ...Entry) {
	t.Helper()
	l := Open(dir, "")
	for _, e := range entries {
		_ = os.WriteFile(filepath.Join(dir, e.Output.Path), nil, 0o666) // some systems refuse odd names
		check(t, l.Hold(t.Context(), func(turn Turn) error { turn.Add(e); return nil }))
	}
	check(t, l.Close(t.Context()))
}

func entry(name, recipe string, intent bool) Entry {
	return Entry{Output: File{Path: name, Hash: Hash{1}}, Recipe: recipe, Intent: intent}
}

func recipes(entries []Entry) (text string) {
	for _, e := range entries {
		text += e.Recipe
	}
	return text
}

// recorded returns the recipes in force for some outputs, as a new run finds them in a record.
func recorded(t *testing.T, record []byte, names ...string) string {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, Name), record, 0o666))
	l, texts := Open(dir, ""), []string{}
	for _, name := range names {
		texts = append(texts, recipes(l.Entries(t.Context(), name)))
	}
	return strings.Join(texts, ",")
}

func contents(t *testing.T, dir string) []byte {
	data, err := os.ReadFile(filepath.Join(dir, Name))
	check(t, err)
	return data
}

// The checksum is from Python's zlib.crc32.
func TestVersion1StaysReadable(t *testing.T) {
	dir := t.TempDir()
	hash := "ab" + strings.Repeat("00", 31)
	record := "texkiln record 1 0000000000000001 0000000000000000\n" +
		"\"a.dds\"\tmade\t\"r\"\t\"v1\"\t" + hash + "\t10 20 30 40\t\"../a.png\"\t\t5 -6 0 8\t\"b.png\"\t" + hash + "\t\t3516f86"
	check(t, os.WriteFile(filepath.Join(dir, Name), []byte(record), 0o666))
	want := []Entry{{
		Output: File{"a.dds", Hash{0xAB}, filestamp.Stamp{Size: 10, Modified: 20, Changed: 30, Inode: 40}},
		Inputs: []File{{Path: "../a.png", Stamp: filestamp.Stamp{Size: 5, Modified: -6, Inode: 8}}, {Path: "b.png", Hash: Hash{0xAB}}},
		Recipe: "r", Program: "v1",
	}}
	if got := Open(dir, "a.dds").Entries(t.Context(), "a.dds"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if line := string(want[0].line()); line != record[headerSize:] {
		t.Errorf("wrote %q", line)
	}
}

func TestAnyNameIsKept(t *testing.T) {
	dir := t.TempDir()
	want := entry("a\t\"b\"\n\xFF é", "r", false)
	want.Inputs = []File{{Path: "..\\\r\n"}}
	add(t, dir, want)
	if got := Open(dir, "").Entries(t.Context(), want.Output.Path); !reflect.DeepEqual(got, []Entry{want}) {
		t.Errorf("got %+v", got)
	}
}

func TestAKillAtAnyByteLosesOnlyThatEntry(t *testing.T) {
	dir := t.TempDir()
	entries := []Entry{entry("a", "1", false), entry("a", "2", true), entry("a", "3", false)}
	add(t, dir, entries...)
	whole := contents(t, dir)
	for size := range len(whole) + 1 {
		want, end := "", headerSize
		for i, e := range entries {
			if end += len(e.line()); end <= size {
				want = []string{"1", "12", "3"}[i]
			}
		}
		check(t, os.Truncate(filepath.Join(dir, Name), 0))
		f, err := os.OpenFile(filepath.Join(dir, Name), os.O_WRONLY, 0)
		check(t, err)
		_, err = f.Write(whole[:size])
		check(t, errors.Join(err, f.Close()))
		add(t, dir, entry("b", "4", false))
		if got := recorded(t, contents(t, dir), "a", "b"); got != want+",4" {
			t.Errorf("cut at %d: got %q, want %q", size, got, want+",4")
		}
	}
}

func TestDamageNeverMakesAnEntry(t *testing.T) {
	dir := t.TempDir()
	add(t, dir, entry("a", "1", false), entry("b", "2", false))
	whole := contents(t, dir)
	for at := range whole {
		damaged := bytes.Clone(whole)
		damaged[at] ^= 0x40
		want := "1,2"
		switch second := bytes.LastIndexByte(whole, '\n'); {
		case at > second:
			want = "1,"
		case at == second:
			want = ","
		case at >= headerSize:
			want = ",2"
		}
		if got := recorded(t, damaged, "a", "b"); got != want {
			t.Errorf("byte %d: got %q, want %q", at, got, want)
		}
	}
}

func TestCompacting(t *testing.T) {
	dir := t.TempDir()
	add(t, dir, entry("gone", "0", false), entry("b", "1", false), entry("b", "2", true))
	check(t, os.Remove(filepath.Join(dir, "gone")))
	watcher := Open(dir, "")
	watcher.Entries(t.Context(), "a")

	l := Open(dir, "")
	for i := range 1000 {
		check(t, l.Hold(t.Context(), func(turn Turn) error { turn.Add(entry("a", strconv.Itoa(i), false)); return nil }))
	}
	check(t, os.WriteFile(filepath.Join(dir, "a"), nil, 0o666))
	before := contents(t, dir)
	check(t, l.Close(t.Context()))
	after := contents(t, dir)
	if got := recorded(t, after, "a", "b", "gone"); got != "999,12," || bytes.Count(after, []byte("\n")) != 3 {
		t.Fatalf("got %q in %q", got, after)
	}

	// A kill leaves the new start over any part of the old, and the kept lines at the end.
	for size := range after {
		killed := append(bytes.Clone(before), after[headerSize:]...)
		copy(killed, after[:size])
		if got := recorded(t, killed, "a", "b"); got != "999,12" {
			t.Errorf("killed after %d bytes: got %q", size, got)
		}
	}

	add(t, dir, entry("c", "3", false))
	check(t, watcher.Hold(t.Context(), func(turn Turn) error {
		if got := recipes(turn.Entries("a")) + recipes(turn.Entries("c")); got != "9993" {
			t.Errorf("a run that began earlier sees %q", got)
		}
		return nil
	}))
}

func TestRunsAtOnceLoseNothing(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "count"), nil, 0o666))
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			for range 10 {
				l := Open(dir, "count")
				for range 25 {
					check(t, l.Hold(t.Context(), func(turn Turn) error {
						n, _ := strconv.Atoi(recipes(turn.Entries("count")))
						turn.Add(entry("count", fmt.Sprint(n+1), false))
						return nil
					}))
				}
				check(t, l.Close(t.Context()))
			}
		})
	}
	runs.Wait()
	if record := contents(t, dir); recorded(t, record, "count") != "1000" || bytes.Count(record, []byte("\n")) >= 1000 {
		t.Errorf("counted to %s in %d bytes", recorded(t, record, "count"), len(record))
	}
}

func TestWaitingForATurnCanBeCancelled(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	check(t, Open(dir, "").Hold(t.Context(), func(Turn) error {
		go cancel()
		if err := Open(dir, "").Hold(ctx, func(Turn) error { return nil }); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		return nil
	}))
}

func TestALinkIsNotWrittenThrough(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "art"), []byte("art"), 0o666))
	if err := os.Symlink("art", filepath.Join(dir, Name)); err != nil {
		t.Skip(err)
	}
	if _, err := os.Readlink(filepath.Join(dir, Name)); err != nil {
		t.Skip(err)
	}
	l := Open(dir, "")
	check(t, l.Hold(t.Context(), func(turn Turn) error { turn.Add(entry("a", "1", false)); return nil }))
	if err := l.Close(t.Context()); err == nil || string(contents(t, dir)) != "art" {
		t.Errorf("%v, and the file holds %q", err, contents(t, dir))
	}
}

func TestGoroutinesOfOneRunShareTheLock(t *testing.T) {
	dir := t.TempDir()
	l := Open(dir, "")
	var inside, done sync.WaitGroup
	inside.Add(2)
	for _, name := range []string{"a", "b"} {
		done.Go(func() {
			check(t, l.Hold(t.Context(), func(turn Turn) error {
				inside.Done()
				inside.Wait()
				l.Entries(t.Context(), name)
				turn.Add(entry(name, name, false))
				return nil
			}))
		})
	}
	done.Wait()
	if add(t, dir, entry("c", "c", false)); recorded(t, contents(t, dir), "a", "b", "c") != "a,b,c" {
		t.Errorf("the record is %q", contents(t, dir))
	}
}

func FuzzEntry(f *testing.F) {
	e := Entry{Output: File{Path: "a\tb.dds", Hash: Hash{1}}, Recipe: "r", Owner: "o", Inputs: []File{{Path: "a.png", Stamp: filestamp.Stamp{Size: 1, Modified: 2, Changed: 3, Inode: 4}}}}
	f.Add(string(e.line()[1:]))
	f.Add(string(newHeader(9).line()))
	f.Fuzz(func(t *testing.T, line string) {
		_, _ = parseHeader(line)
		e, ok := parse(line)
		if !ok {
			return
		}
		written := e.line()[1:]
		if again, ok := parse(string(written)); !ok || !intact(written) || !bytes.Equal(again.line()[1:], written) {
			t.Errorf("%q is read as %+v, which does not survive being written", line, e)
		}
	})
}
