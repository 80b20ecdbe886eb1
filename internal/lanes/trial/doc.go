// Package trial tests the kernel generator end to end. Its test generates
// kernels into a temporary folder, lays them over this package, and runs the
// tests that carry the build tag "generated" against them.
package trial
