// Package devicetest decides what a test does when the device that it needs is missing.
package devicetest

import (
	"os"
	"testing"
)

// Unavailable ends a test that could not open its device. It skips the test,
// unless TEXKILN_REQUIRE_DEVICES is set, when it fails it.
func Unavailable(t testing.TB, err error) {
	t.Helper()
	if os.Getenv("TEXKILN_REQUIRE_DEVICES") != "" {
		t.Fatalf("TEXKILN_REQUIRE_DEVICES is set, but: %v", err)
	}
	t.Skip(err)
}
