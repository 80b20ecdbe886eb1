// Package vktest finds out what a test can expect of Vulkan on this machine.
package vktest

import (
	"runtime"
	"sync"
	"testing"

	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/internal/vk"
)

var layerError = sync.OnceValue(func() error {
	driver, err := vk.NewDriver(func(string) {})
	if err == nil {
		driver.Close()
	}
	return err
})

// Validation returns a listener that fails the test on any message from the
// validation layer. With no layer it returns nil, so that the test runs unchecked,
// unless devices are required on Linux. Wine has no layer to offer.
func Validation(t testing.TB) func(message string) {
	t.Helper()
	err := layerError()
	if err == nil {
		return func(message string) { t.Error(message) }
	}
	if devicetest.Required() && runtime.GOOS == "linux" {
		devicetest.Unavailable(t, err)
	}
	t.Logf("running without validation: %v", err)
	return nil
}
