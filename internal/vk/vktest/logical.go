package vktest

import (
	"testing"

	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/internal/vk"
)

// Logical makes a device on the first adapter, under [Validation], and destroys it after the test.
// Its commands are its own, so the test may replace some.
func Logical(t testing.TB) (*vk.Commands, vk.PhysicalDevice, vk.Logical) {
	t.Helper()
	driver, err := vk.NewDriver(Validation(t))
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	t.Cleanup(driver.Close)
	adapters, err := driver.Adapters()
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	logical, err := driver.NewLogical(adapters[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { driver.DestroyDevice(logical.Device) })
	commands := *driver.Commands
	return &commands, adapters[0], logical
}
