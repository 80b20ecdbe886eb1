//go:build !(linux && novulkan)

package main

// needVulkan has work to do only in a static build.
func needVulkan() {}
