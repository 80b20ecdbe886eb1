// Package devicetest decides what a test does when the device that it needs is missing.
package devicetest

import (
	"os"
	"testing"
)

// Required reports whether TEXKILN_REQUIRE_DEVICES is set.
func Required() bool { return os.Getenv("TEXKILN_REQUIRE_DEVICES") != "" }

// Unavailable ends a test that could not open its device. It skips the test,
// or fails it if devices are [Required].
func Unavailable(t testing.TB, err error) {
	t.Helper()
	if Required() {
		t.Fatalf("TEXKILN_REQUIRE_DEVICES is set, but: %v", err)
	}
	t.Skip(err)
}
