package filestamp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestSettledAt(t *testing.T) {
	now := time.Unix(1e9, 5e8)
	ago := func(d time.Duration) int64 { return now.Add(-d).UnixNano() }
	for name, c := range map[string]struct {
		stamp Stamp
		want  bool
	}{
		"written in this tick":       {Stamp{Modified: ago(time.Millisecond), Changed: ago(time.Millisecond)}, false},
		"written a while ago":        {Stamp{Modified: ago(time.Second), Changed: ago(time.Second)}, true},
		"just given an old time":     {Stamp{Modified: ago(time.Hour), Changed: ago(time.Millisecond)}, false},
		"in this tick of FAT":        {Stamp{Modified: ago(1500 * time.Millisecond)}, false},
		"in an earlier tick of FAT":  {Stamp{Modified: ago(2500 * time.Millisecond)}, true},
		"dated in the future":        {Stamp{Modified: ago(-time.Hour), Changed: ago(time.Second)}, true},
		"on a server that runs fast": {Stamp{Modified: ago(-time.Second), Changed: ago(-time.Second)}, false},
	} {
		if got := c.stamp.SettledAt(now); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestFilesOfOneSizeAndTimeDiffer(t *testing.T) {
	dir := t.TempDir()
	var stamps [2]Stamp
	for i, name := range []string{"a", "b"} {
		path := filepath.Join(dir, name)
		err := errors.Join(os.WriteFile(path, []byte("abc"), 0o666), os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
		if stamps[i], _ = Of(path); err != nil || stamps[i].Size != 3 || stamps[i].Modified != 1e18 {
			t.Fatalf("%+v, %v", stamps[i], err)
		}
	}
	if again, _ := Of(filepath.Join(dir, ".", "a")); stamps[0].Inode == stamps[1].Inode || !again.Matches(stamps[0]) {
		t.Errorf("%+v, and again %+v", stamps, again)
	}
	if folder, err := Of(dir); err != nil || folder.IsFile() || folder.Matches(folder) {
		t.Errorf("a folder has %+v, %v", folder, err)
	}
	if _, err := Of(filepath.Join(dir, "missing")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}
