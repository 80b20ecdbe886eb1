package codectest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"github.com/texkiln/texkiln/internal/devicetest"
)

// Peer runs an independent program in a folder, and returns its output. On Linux, a test
// cannot do without it where it cannot do without devices.
func Peer(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		if runtime.GOOS != "linux" {
			t.Skip(err)
		}
		devicetest.Unavailable(t, fmt.Errorf("%s is not installed", program))
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", program, err, out, complaints.Bytes())
	}
	return out
}

// Contents returns the bytes of a file.
func Contents(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}
