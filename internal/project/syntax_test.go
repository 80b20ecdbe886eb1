package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFilePastALimitIsRefusedAtOnce(t *testing.T) {
	numbered := func(format string, n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	path := filepath.Join(t.TempDir(), Name)
	for _, c := range []struct {
		text, want string
		faults     int
	}{
		{"a = " + strings.Repeat("{a = ", 999) + "1" + strings.Repeat("}", 999), ":1: this is past the limit of 8 parts", 1},
		{"[" + strings.Repeat("a.", 999) + "a]", ":1: this is past the limit of 8 parts", 1},
		{strings.Repeat("a.", 60_000) + "a = 1", ":1: this is past the limit of 50000 keys and values", 1},
		{"a = [\n'#', \"\"\"\n#\"\"\"\", " + strings.Repeat("1,\n", 60_000) + "]", ":49999: this is past the limit of 50000 keys and values", 1},
		{"# " + strings.Repeat(".", 60_000) + "\na = '" + strings.Repeat(",", 60_000) + "'", `:2: there is no key "a"`, 1},
		{numbered("k%d = ["+strings.Repeat("1,", 40_000)+"]\n", 3), ":3: this is past the limit of 100000 values", 1},
		{numbered("k%d = 1\n", 999), ":257: this is past the limit of 256 keys", 1},
		{numbered("[t%d]\n", 60_000), ":50001: this is past the limit of 50000 tables", 1},
		{numbered("[targets.t%d]\n", 101), ":101: this is past the limit of 100 targets", 1},
		{strings.Repeat("[[rule]]\n", 999), ":1: this rule has no match", 100},
	} {
		if err := os.WriteFile(path, []byte(c.text), 0o666); err != nil {
			t.Fatal(err)
		}
		_, err := Load(path)
		if faults, _ := errors.AsType[Faults](err); len(faults) != c.faults || !strings.Contains(faults[0].Error(), c.want) {
			t.Errorf("%.20q has %d faults, and not %d with %q: %.200v", c.text, len(faults), c.faults, c.want, err)
		}
	}
}
