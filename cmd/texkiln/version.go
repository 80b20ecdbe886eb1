package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/zeebo/blake3"

	"github.com/texkiln/texkiln/internal/cpu"
)

// version is set by a release build, with -ldflags "-X main.version=v1.2.3".
var version string

var buildInfo = sync.OnceValues(debug.ReadBuildInfo)

func versionName() string {
	if info, ok := buildInfo(); ok && version == "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return version
}

func printVersion(con *console) {
	con.resultf("texkiln %s (%v)", versionName(), cpu.Active())
	con.resultf("built with %s for %s/%s", runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// programName tells this build from any that might write other bytes. A release
// is known by its version, and any other build by its executable too.
func programName() string {
	info, ok := buildInfo()
	if downloaded := ok && info.Main.Sum != ""; downloaded || version != "" && !strings.HasSuffix(version, "dirty") {
		return versionName()
	}
	path, err := os.Executable()
	if err == nil {
		var sum []byte
		if sum, err = hashExecutable(path); err == nil {
			return fmt.Sprintf("%s+%x", versionName(), sum[:8])
		}
	}
	return versionName() + "+" + rand.Text() // it passes for no build, not even itself
}

// hashExecutable reads only the start if that has Go's build ID, which is a hash of the rest.
func hashExecutable(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start := make([]byte, 16<<10)
	if _, err := io.ReadFull(file, start); err != nil {
		return nil, err
	}
	hasher := blake3.New()
	_, _ = hasher.Write(start)
	const elfNote, textMark = "\x04\x00\x00\x00Go\x00\x00", " Go build ID: \""
	if !bytes.Contains(start, []byte(elfNote)) && !bytes.Contains(start, []byte(textMark)) {
		_, err = io.Copy(hasher, file)
	}
	return hasher.Sum(nil), err
}
