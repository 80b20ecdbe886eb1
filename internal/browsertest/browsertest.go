// Package browsertest runs a test's page in headless Chromium.
package browsertest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/texkiln/texkiln/internal/devicetest"
)

// Run serves a handler on the loopback address, opens one of its pages, and
// returns what the page posts to /result. WebGL is drawn in software.
func Run(t *testing.T, handler http.Handler, page string) []byte {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	results := make(chan []byte, 1)
	mux := http.NewServeMux()
	mux.Handle("/", handler)
	mux.HandleFunc("POST /result", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short one fails the test that reads it
		select {
		case results <- body:
		default:
		}
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	profile, err := os.MkdirTemp("", "chromium") //nolint:usetesting // the browser's children may write to it after the end, which fails t.TempDir
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	args := []string{
		"--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + profile, server.URL + page,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // or it will not start
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var log bytes.Buffer
	browser := exec.CommandContext(ctx, chromium, args...)
	browser.Stderr, browser.WaitDelay = &log, 5*time.Second
	browser.Cancel = func() error { return browser.Process.Signal(os.Interrupt) }
	ended := make(chan error, 1)
	go func() { ended <- browser.Run() }()
	select {
	case result := <-results:
		cancel()
		<-ended
		return result
	case err := <-ended:
		t.Fatalf("the page posted no result (%v):\n%s", err, &log)
		return nil
	}
}

// Package returns the folder of an npm package on NODE_PATH.
func Package(t *testing.T, name string) string {
	t.Helper()
	for _, dir := range filepath.SplitList(os.Getenv("NODE_PATH")) {
		if _, err := os.Stat(filepath.Join(dir, name, "package.json")); err == nil {
			return filepath.Join(dir, name)
		}
	}
	devicetest.Unavailable(t, errors.New("the npm package "+name+" is not on NODE_PATH"))
	return ""
}
